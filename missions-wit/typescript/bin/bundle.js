// The SDK and the author's code are bundled apart, so that an edit leaves the SDK's bundle as it was.

import path from 'node:path';
import { SDK } from './files.js';
import { BuildError } from './tools.js';

/** @import { BuildFailure, BuildOptions, Plugin } from 'esbuild' */
/** @import { Tools } from './tools.js' */

/** @typedef {Awaited<ReturnType<typeof bundleMission>>} Bundle */

const SDK_NAMESPACE = 'sdk';

/**
 * `code` is a module with the component's exports, and `names` are those that a mission can import.
 * @param {Tools} tools
 */
export async function bundleSdk(tools) {
  const options = { tsconfig: 'src/tsconfig.mission.json', external: ['runhost:*'] };
  const [main, index] = await Promise.all([
    bundle(tools, SDK, { ...options, entryPoints: ['src/main.ts'] }),
    bundle(tools, SDK, { ...options, entryPoints: ['src/index.ts'] }),
  ]);
  return { code: main.code, names: index.exports, files: [...main.files, path.join(SDK, options.tsconfig)] };
}

/**
 * Its code is the body of a function. That takes the SDK's exports from `__runhostSdk`, and leaves the author's
 * default export in `__runhostMission`.
 * @param {Tools} tools
 * @param {string} entry
 * @param {string[]} sdkNames
 */
export async function bundleMission(tools, entry, sdkNames) {
  // Variables cost less fuel to read than properties do.
  const sdk = sdkNames.map((name) => `export const ${name} = /* @__PURE__ */ __runhostSdk('${name}');`).join('\n');
  /** @type {Plugin} */
  const plugin = {
    name: 'runhost-sdk',
    setup(build) {
      build.onResolve({ filter: /^runhost-sdk$/ }, ({ path }) => ({ path, namespace: SDK_NAMESPACE }));
      build.onLoad({ filter: /^/, namespace: SDK_NAMESPACE }, () => ({ contents: sdk }));
    },
  };
  const contents = `import mission from ${JSON.stringify(`./${entry}`)}; __runhostMission = mission;`;
  return bundle(tools, tools.folder, {
    stdin: { contents, resolveDir: tools.folder },
    tsconfig: 'tsconfig.json',
    plugins: [plugin],
    sourcemap: 'external',
  });
}

/**
 * Whether a source that the bundler names is a file, and not the glue above.
 * @param {string} source
 */
export function isFile(source) {
  return source !== '<stdin>' && !source.startsWith(`${SDK_NAMESPACE}:`);
}

/**
 * @param {Tools} tools
 * @param {string} folder
 * @param {BuildOptions} options
 */
async function bundle({ esbuild }, folder, options) {
  const color = process.stderr.isTTY;
  const { outputFiles, metafile, warnings } = await esbuild
    .build({
      ...options,
      absWorkingDir: folder,
      bundle: true,
      format: 'esm',
      platform: 'neutral',
      mainFields: ['module', 'main'],
      target: 'es2023',
      supported: {
        // As generators they run on the SDK's promises (src/promise.ts), and not on the engine's.
        'async-await': false,
        'async-generator': false,
        'for-await': false,
        // Only a module has these.
        'top-level-await': false,
        'import-meta': false,
      },
      // Bundling renames functions whose names clash, and a backtrace should have the author's.
      keepNames: true,
      outfile: 'bundle.js',
      write: false,
      metafile: true,
      logLevel: 'silent',
    })
    .catch(async (/** @type {unknown} */ error) => {
      if (!(error instanceof Error && 'errors' in error)) throw error;
      const problems = await esbuild.formatMessages(/** @type {BuildFailure} */ (error).errors, {
        kind: 'error',
        color,
      });
      throw new BuildError(`${problems.join('')}The mission doesn't bundle.`);
    });
  process.stderr.write((await esbuild.formatMessages(warnings, { kind: 'warning', color })).join(''));

  const output = (/** @type {string} */ end) => outputFiles.find((file) => file.path.endsWith(end))?.text ?? '';
  const sources = Object.keys(metafile.inputs).filter(isFile);
  return {
    code: output('.js'),
    sourceMap: output('.map'),
    exports: metafile.outputs['bundle.js']?.exports ?? [],
    files: sources.map((source) => path.resolve(folder, source)),
  };
}
