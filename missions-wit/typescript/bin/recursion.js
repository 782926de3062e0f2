// Finds the functions that may call themselves, so that no other pays for a counter.
//
// It goes by names alone: a function leads to every function whose name it mentions. Two methods of one name are taken
// for one, which costs a needless counter. A callback that was handed over under another name is missed, and endless
// recursion through that is then reported with no place.

/** @import TypeScript from 'typescript' */

/**
 * Gives their bodies.
 * @param {typeof TypeScript} ts
 * @param {TypeScript.SourceFile} source
 */
export function recursiveFunctions(ts, source) {
  /** @type {{ body: TypeScript.Node, names: string[], mentions: Set<string> }[]} */
  const functions = [];

  /**
   * Its own name and that of what it is assigned to, through wrappers such as `memoize(() => ...)`.
   * @param {TypeScript.Node} node
   */
  function namesOf(node) {
    const own = ts.isConstructorDeclaration(node) ? node.parent : node;
    let holder = own.parent;
    while (ts.isCallExpression(holder) || ts.isParenthesizedExpression(holder)) holder = holder.parent;
    const isHeld =
      ts.isVariableDeclaration(holder) || ts.isPropertyAssignment(holder) || ts.isPropertyDeclaration(holder);
    return [own, ...(isHeld ? [holder] : []), ...(ts.isBinaryExpression(holder) ? [holder.left] : [])]
      .map((named) => (ts.isIdentifier(named) ? named : /** @type {TypeScript.NamedDeclaration} */ (named).name))
      .flatMap((name) => (name && ts.isMemberName(name) ? [name.text] : []));
  }

  /** @param {TypeScript.MemberName} name */
  function isMention(name) {
    const { parent } = name;
    const isDeclared = /** @type {TypeScript.NamedDeclaration} */ (parent).name === name;
    return !isDeclared || ts.isPropertyAccessExpression(parent) || ts.isShorthandPropertyAssignment(parent);
  }

  /**
   * @param {TypeScript.Node} node
   * @param {Set<string>[]} around The mentions of the functions that it is in.
   */
  function visit(node, around) {
    if (ts.isMemberName(node) && isMention(node)) for (const mentions of around) mentions.add(node.text);
    const body = ts.isFunctionLike(node) && 'body' in node ? node.body : undefined;
    const found = body && { body, names: namesOf(node), mentions: /** @type {Set<string>} */ (new Set()) };
    if (found) functions.push(found);
    const inside = found ? [...around, found.mentions] : around;
    ts.forEachChild(node, (child) => visit(child, inside));
  }

  visit(source, []);

  /** For each function's name, the names of the functions that it mentions. @type {Map<string, string[]>} */
  const callees = new Map(functions.flatMap(({ names }) => names.map((name) => [name, []])));
  for (const { names, mentions } of functions) {
    for (const mention of mentions) if (!callees.has(mention)) mentions.delete(mention);
    for (const name of names) callees.get(name)?.push(...mentions);
  }

  const recursive = functions.filter(({ names, mentions }) => {
    if (names.length === 0) return false;
    // A set's iterator also gives what is added meanwhile.
    const reached = new Set(mentions);
    for (const name of reached) for (const callee of callees.get(name) ?? []) reached.add(callee);
    return names.some((name) => reached.has(name));
  });
  return new Set(recursive.map(({ body }) => body));
}
