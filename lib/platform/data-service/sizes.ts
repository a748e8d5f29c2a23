export const SIZES = ['small', 'medium', 'large'] as const;
export type DataServiceSize = (typeof SIZES)[number];

/** What each size means on one backing. */
export type SizeTable<TSize> = Readonly<Record<DataServiceSize, TSize>>;
export type SizeChanges<TSize> = Partial<SizeTable<Partial<TSize>>>;

export function sizeTable<TSize extends object>(
  defaults: SizeTable<TSize>,
  changes: SizeChanges<TSize> = {},
): SizeTable<TSize> {
  const row = (size: DataServiceSize): TSize => {
    const given = Object.entries(changes[size] ?? {}).filter(([, value]) => value !== undefined);
    return { ...defaults[size], ...Object.fromEntries(given) };
  };
  return { small: row('small'), medium: row('medium'), large: row('large') };
}
