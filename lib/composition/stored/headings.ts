// What a compiled template tells tools about itself. They read these comments, and nothing else of its wording.

/** The first line of a compiled template. */
export const SIGNATURE = 'compiler: cdk8s-crossplane, format: 1';

/** The heading of the part that checks one assertion. */
export const ASSERTION_HEADING = 'assertion';

export interface ResourceHeading {
  /** Without the parts that loops and revisions add. */
  readonly key: string;
  readonly kind: string;
  /** The keys of the resources that it waits for. */
  readonly after: readonly string[];
  /** The keys under which older XRs have it. A computed part stands in braces. */
  readonly was: readonly string[];
}

export function resourceHeading({ key, kind, after, was }: ResourceHeading): string {
  return `resource: ${key}, kind: ${kind}${listed('after', after)}${listed('was', was)}`;
}

function listed(name: string, keys: readonly string[]): string {
  const escaped = keys.map((key) => key.replace(/[\s,%*]/g, (one) => (one === '*' ? '%2A' : encodeURIComponent(one))));
  const rows = escaped.map((one, index) => (index > 0 && index % 4 === 0 ? `\n    ${one}` : ` ${one}`));
  return keys.length > 0 ? `, ${name}:${rows.join('')}` : '';
}

const unlisted = (text: string | undefined) => text?.split(/\s+/).map(decodeURIComponent) ?? [];

/** Whether this library's compiler wrote a template. */
export function isSigned(template: string): boolean {
  return template.startsWith(`{{- /* ${SIGNATURE} */}}`) || isUnsigned(template);
}

type Found = ResourceHeading & { readonly index: number };

/** The resources of a compiled template, each with the index at which its part starts. */
export function resourceHeadings(template: string): Found[] {
  if (isUnsigned(template)) return unsignedHeadings(template);
  if (!isSigned(template)) return [];
  const found = template.matchAll(
    /^\{\{- \/\* resource: (\S+), kind: ([^\s,]+)(?:, after: ([^*,]*))?(?:, was: ([^*,]*))? \*\/\}\}$/gm,
  );
  return [...found].map(({ 1: key = '', 2: kind = '', 3: after, 4: was, index }) => ({
    key,
    kind,
    after: unlisted(after),
    was: unlisted(was),
    index,
  }));
}

/** 0.1.0 wrote no signature, and always began like this. */
function isUnsigned(template: string): boolean {
  return (
    template.startsWith('{{- $xr := .observed.composite.resource }}') && template.includes('{{- $problems := dict')
  );
}

/** In 0.1.0's templates, a resource waits for those whose variables it asks for their state. */
function unsignedHeadings(template: string): Found[] {
  const parts = [...template.matchAll(/^\{\{- \/\* (\S+): (\w+) \*\/\}\}\s+\{\{- (\$\w+) :=[^]*?(?=\n\{\{- \/\*)/gm)];
  return parts.map(({ 0: text, 1: key = '', 2: kind = '', index }) => {
    const read = new Set(text.match(/\$\w+(?=\.(observed|ready)\b)/g));
    const after = parts.flatMap(([, other = '', , name = '']) => (other !== key && read.has(name) ? [other] : []));
    return { key, kind, after, was: [], index };
  });
}

/** The field of a resource's variable through which the compiler's own lines read that resource. */
export const OWN_STATE = 'itself';
