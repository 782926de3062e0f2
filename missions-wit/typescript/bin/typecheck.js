import path from 'node:path';
import { BuildError } from './tools.js';

/**
 * Checks the mission by its own tsconfig.json, as its author's editor does, and that it exports a mission.
 * @param {import('./tools.js').Tools} tools
 * @param {string} folder
 * @param {string} entry
 */
export function typecheck({ ts }, folder, entry) {
  /** @param {readonly import('typescript').Diagnostic[]} problems */
  const failure = (problems) => {
    const format = process.stderr.isTTY ? ts.formatDiagnosticsWithColorAndContext : ts.formatDiagnostics;
    const host = { getCanonicalFileName: String, getCurrentDirectory: () => folder, getNewLine: () => '\n' };
    return new BuildError(format(problems, host).trimEnd());
  };

  const config = ts.getParsedCommandLineOfConfigFile(path.join(folder, 'tsconfig.json'), undefined, {
    ...ts.sys,
    onUnRecoverableConfigFileDiagnostic(problem) {
      throw failure([problem]);
    },
  });
  const file = path.join(folder, entry);
  const program = ts.createProgram({
    rootNames: [file, ...(config?.fileNames ?? [])],
    options: config?.options ?? {},
    configFileParsingDiagnostics: config?.errors,
  });
  const problems = ts.getPreEmitDiagnostics(program);
  if (problems.length > 0) throw failure(problems);

  const checker = program.getTypeChecker();
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module || !checker.tryGetMemberInModuleExports('default', module)) {
    throw new BuildError(`${entry} has no default export. It needs \`export default mission((run) => ...)\`.`);
  }
}
