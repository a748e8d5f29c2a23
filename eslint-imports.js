// An ESLint rule that holds lib/'s imports to one direction. It counts type-only imports and lazy require() calls too.
// It scans files for their imports and never parses them, so it adds little to the time that ESLint takes.
const { existsSync, readFileSync, statSync } = require('node:fs');
const { dirname, relative, resolve, sep } = require('node:path');
const { preProcessFile } = require('typescript');

/** The files that a text imports by a relative path, each with the position of that path. */
function importsIn(file, text) {
  return preProcessFile(text, true, true).importedFiles.flatMap(({ fileName, pos }) => {
    const base = resolve(dirname(file), fileName);
    const target = fileName.startsWith('.') && [`${base}.ts`, resolve(base, 'index.ts')].find(existsSync);
    return target ? [{ target, position: pos }] : [];
  });
}

/**
 * @param root - The folder whose imports are checked.
 * @param layers - For each folder in it, the other folders, parts of folders and files that it may import.
 */
function importChecker({ root, layers }) {
  const nameOf = (file) => relative(root, file).replaceAll(sep, '/').replace(/\.ts$/, '');
  const isIn = (file, places) => places.some((place) => `${nameOf(file)}/`.startsWith(`${place}/`));
  const isChecked = (file) => file.startsWith(root + sep);

  // An editor keeps ESLint running while files change.
  const scanned = new Map();
  function importsOf(file) {
    const time = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    if (time === undefined) return [];
    if (scanned.get(file)?.time !== time) {
      const targets = importsIn(file, readFileSync(file, 'utf8')).map(({ target }) => target);
      scanned.set(file, { time, targets: targets.filter(isChecked) });
    }
    return scanned.get(file).targets;
  }

  /** The shortest chain of imports from one file to another. `cleared` has the files that are known to have none. */
  function chain(from, to, cleared) {
    const chains = new Map([[from, [from]]]);
    for (const [file, path] of chains) {
      if (file === to) return path;
      if (cleared.has(file)) continue;
      for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...path, next]);
    }
    for (const file of chains.keys()) cleared.add(file);
    return undefined;
  }

  function faultOf(file, target, cleared) {
    const [folder, ...rest] = nameOf(file).split('/');
    if (rest.length > 0 && !Object.hasOwn(layers, folder)) return `Add ${folder} to the layers in eslint.config.mjs.`;
    if (rest.length > 0 && !isIn(target, [folder, ...layers[folder]])) {
      return `${folder} may import only from: ${layers[folder].join(', ') || 'itself'}.`;
    }
    const circle = chain(target, file, cleared);
    if (!circle) return undefined;
    return `This import closes a circle: ${[file, ...circle].map(nameOf).join(' -> ')}. Move what they share to a new file.`;
  }

  return (file, text) => {
    const cleared = new Set();
    return importsIn(file, text).flatMap(({ target, position }) => {
      const message = isChecked(target) && faultOf(file, target, cleared);
      return message ? [{ message, position }] : [];
    });
  };
}

function oneWayImports(options) {
  const faultsOf = importChecker(options);
  return {
    meta: { type: 'problem' },
    create: ({ filename, sourceCode, report }) => ({
      Program() {
        for (const { message, position } of faultsOf(filename, sourceCode.text)) {
          report({ message, loc: sourceCode.getLocFromIndex(position) });
        }
      },
    }),
  };
}

module.exports = { importChecker, oneWayImports };
