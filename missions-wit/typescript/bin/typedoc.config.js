// TypeDoc's options for docs.js.

const GROUPS = `mission run seats level entities orders events hud bodies movers verbs harm senses areas widgets show
  tasks timers pieces math`.split(/\s+/);

export default {
  name: 'runhost-sdk',
  includeVersion: true,
  entryPoints: ['../src/index.ts'],
  tsconfig: '../src/tsconfig.mission.json',
  // The front page is the comment of index.ts.
  readme: 'none',
  disableSources: true,
  logLevel: 'Warn',

  // The types that calls take and give get a page, whether or not index.ts exports them.
  plugin: ['typedoc-plugin-missing-exports'],
  placeInternalsInOwningModule: true,
  // The host's own types get none: `@inlineType` spells them out where they are used.
  externalPattern: ['**/node_modules/typescript/**', '**/src/host/*'],
  excludeExternals: true,
  excludeInternal: true,
  excludeProtected: true,

  navigation: { includeGroups: true },
  groupOrder: [...GROUPS, 'Constructors', 'Properties', 'Accessors', 'Methods', '*'],
};
