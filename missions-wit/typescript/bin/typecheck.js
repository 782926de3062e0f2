import { existsSync } from 'node:fs';
import path from 'node:path';
import { SDK } from './files.js';
import { BuildError } from './tools.js';

/**
 * Checks the mission by its own tsconfig.json, as its author's editor does, and that it exports a mission.
 * Gives the files that it read, and the folders that tsconfig.json includes.
 * @param {import('./tools.js').Tools} tools
 * @param {string} entry
 */
export function typecheck({ ts, folder }, entry) {
  /** @param {readonly import('typescript').Diagnostic[]} problems */
  const failure = (problems) => {
    const format = process.stderr.isTTY ? ts.formatDiagnosticsWithColorAndContext : ts.formatDiagnostics;
    const host = { getCanonicalFileName: String, getCurrentDirectory: () => folder, getNewLine: () => '\n' };
    return new BuildError(format(ts.sortAndDeduplicateDiagnostics(problems), host).trimEnd());
  };

  /** @type {string[]} */
  const files = [];
  /** @param {string} file */
  const readFile = (file) => {
    files.push(path.resolve(file));
    return ts.sys.readFile(file);
  };

  const config = ts.getParsedCommandLineOfConfigFile(path.join(folder, 'tsconfig.json'), undefined, {
    ...ts.sys,
    readFile,
    onUnRecoverableConfigFileDiagnostic(problem) {
      throw failure([problem]);
    },
  });
  const options = config?.options ?? {};
  const file = path.join(folder, entry);
  const program = ts.createProgram({
    rootNames: [file, ...(config?.fileNames ?? [])],
    options,
    host: Object.assign(ts.createCompilerHost(options), {
      readFile,
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
    }),
  });

  // Checking the SDK's own code would take longer than all the rest.
  const sdk = path.join(SDK, 'src') + path.sep;
  const own = program.getSourceFiles().filter(({ fileName }) => !path.resolve(fileName).startsWith(sdk));
  const problems = [
    ...(config ? ts.getConfigFileParsingDiagnostics(config) : []),
    ...program.getOptionsDiagnostics(),
    ...program.getSyntacticDiagnostics(),
    ...program.getGlobalDiagnostics(),
    ...own.flatMap((source) => program.getSemanticDiagnostics(source)),
  ];
  if (problems.length > 0) throw failure(problems);

  const checker = program.getTypeChecker();
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module || !checker.tryGetMemberInModuleExports('default', module)) {
    throw new BuildError(`${entry} has no default export. It needs \`export default mission((run) => ...)\`.`);
  }
  return { files, folders: Object.keys(config?.wildcardDirectories ?? {}).filter((name) => existsSync(name)) };
}
