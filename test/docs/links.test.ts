import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../../scripts/typescript-program';
import { PAGES, proseOf, readPage } from './pages';

/** As GitHub makes them: a repeated heading gets a number. */
function anchorsOf(markdown: string): string[] {
  const slugs = proseOf(markdown)
    .flatMap((line) => /^#+ (.*)/.exec(line)?.[1] ?? [])
    .map((heading) => heading.replace(/\]\(.*?\)/g, '').toLowerCase())
    .map((heading) => heading.replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-'));
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function brokenLinks(page: string, markdown: string): string[] {
  const anchors = new Map([[page, anchorsOf(markdown)]]);
  const resolves = (link: string) => {
    const [path, anchor] = decodeURI(link).split('#');
    const target = path ? join(dirname(page), path) : page;
    if (target.startsWith('..') || (path && !existsSync(join(ROOT, target)))) return false;
    if (anchor === undefined || !target.endsWith('.md')) return true;
    if (!anchors.has(target)) anchors.set(target, anchorsOf(readPage(target)));
    return anchors.get(target)!.includes(anchor);
  };
  return proseOf(markdown).flatMap((line, index) =>
    [...line.replace(/(`+).*?\1/g, '').matchAll(/\]\(([^)\s]+)|^\[[^\]]+\]: (\S+)/g)]
      .map(([, inline, defined]) => inline ?? defined)
      .filter((link) => !/^[a-z]+:/.test(link) && !resolves(link))
      .map((link) => `${page}:${index + 1}: ${link}`),
  );
}

test.each(PAGES)('every relative link of %s resolves', (page) => {
  expect(brokenLinks(page, readPage(page))).toEqual([]);
});

test('a missing file or heading is found, and code is not read as links', () => {
  const page = [
    '## The `app`, again',
    '[a](#the-app-again) [b](../package.json) [c](https://example.org/x) `[d](code)`',
    '[`e`](gone.md) [f](#gone)',
    '[g](tutorial/getting-started.md#gone)',
    '```sh\n# gone [h](fenced)\n```',
  ];
  expect(brokenLinks('docs/new.md', page.join('\n'))).toEqual([
    'docs/new.md:3: gone.md',
    'docs/new.md:3: #gone',
    'docs/new.md:4: tutorial/getting-started.md#gone',
  ]);
});
