import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/typescript-program';

const markdownIn = (folder: string, recursive = false) =>
  readdirSync(join(ROOT, folder), { recursive, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

/** By their paths from the repository's root. */
export const PAGES = [...markdownIn('.'), ...markdownIn('docs', true)];

export const readPage = (page: string) => readFileSync(join(ROOT, page), 'utf8');

/** Each line of a page, as code or as prose. `<!-- ts` opens code that a sample needs and a reader does not. */
function classify(markdown: string) {
  let open: { closes: RegExp; language: string } | undefined;
  return markdown.split(/\r?\n/).map((line) => {
    if (open) {
      if (open.closes.test(line)) open = undefined;
      return { prose: '', code: open && /^(ts|tsx|mts|cts|typescript)$/i.test(open.language) ? line : '' };
    }
    const [, fence, language] = /^\s*(`{3,}|~{3,})\s*(\w*)[^`]*$/.exec(line) ?? [];
    if (fence) open = { closes: new RegExp(`^\\s*${fence}+\\s*$`), language };
    else if (line.trim() === '<!-- ts') open = { closes: /^\s*-->/, language: 'ts' };
    return { prose: open ? '' : line, code: '' };
  });
}

/** A page's TypeScript blocks as one module, in which each line keeps its number. */
export const moduleOf = (markdown: string) =>
  classify(markdown)
    .map(({ code }) => code)
    .join('\n');

export const proseOf = (markdown: string) => classify(markdown).map(({ prose }) => prose);
