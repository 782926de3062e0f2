/**
 * Every two colours of a list differ in lightness or in how blue they are, so that none of them rests on telling red
 * from green. `distinct` gives up their likeness to their names for more room between them.
 */
const TEAM_COLORS = {
  usual: ['#459af5', '#e83c42', '#66fcbc', '#fff22b', '#7b4afa', '#f08e21', '#0d8e92', '#ffbef7'],
  distinct: ['#2466ff', '#d6512d', '#f0faf0', '#ffff02', '#aacaff', '#a8506e', '#ebf191', '#6a68b8'],
};

/** A team that is named after a colour wears the one at that place in the list. */
const COLOR_NAMES = ['blue', 'red', 'green', 'yellow', 'purple', 'orange', 'teal', 'pink'];
/** Enemies of every team wear the first of these that no team does. */
const HOSTILE_NAMES = ['red', 'orange', 'purple'];
const LAST_HOSTILE_COLOR = '#3a2430';

export type ColorScheme = keyof typeof TEAM_COLORS;

export const NEUTRAL_COLOR = '#e8e3d6';
export const MARKER_COLOR = '#ffd45e';
export const DANGER_COLOR = '#f5483d';
export const USE_COLOR = '#6ff5d2';
export const PING_COLOR = '#8fe3ff';

/** A colour for each team, all different while there are enough. */
export function teamColors(teams: { name: string }[], scheme: ColorScheme = 'usual'): (team: number) => string {
  const all = TEAM_COLORS[scheme];
  const named = teams.map(({ name }) => all[COLOR_NAMES.indexOf(name.toLowerCase())]);
  const free = all.filter((color) => !named.includes(color));
  const colors = named.map((color) => color ?? free.shift());
  return (team) => colors[team] ?? all[team % all.length] ?? NEUTRAL_COLOR;
}

export function hostileColor(teams: { name: string }[], scheme: ColorScheme): string {
  const colorOf = teamColors(teams, scheme);
  const worn = teams.map((_, team) => colorOf(team));
  const choices = HOSTILE_NAMES.flatMap((name) => TEAM_COLORS[scheme][COLOR_NAMES.indexOf(name)] ?? []);
  return choices.find((color) => !worn.includes(color)) ?? LAST_HOSTILE_COLOR;
}
