const TEAM_COLORS = ['#3d9bff', '#ff5a52', '#43d17a', '#ffd23f', '#b980ff', '#ff9440', '#35dcd4', '#ff7ac2'];

/** A team that is named after a colour wears it. */
const NAMED_COLORS = ['blue', 'red', 'green', 'yellow', 'purple', 'orange', 'teal', 'pink'];

export const HOSTILE_COLOR = '#e5383b';
export const NEUTRAL_COLOR = '#e8e3d6';
export const MARKER_COLOR = '#ffc24b';

/** A colour for each team, all different while there are enough. */
export function teamColors(teams: { name: string }[]): (team: number) => string {
  const named = teams.map(({ name }) => TEAM_COLORS[NAMED_COLORS.indexOf(name.toLowerCase())]);
  const free = TEAM_COLORS.filter((color) => !named.includes(color));
  const colors = named.map((color) => color ?? free.shift());
  return (team) => colors[team] ?? TEAM_COLORS[team % TEAM_COLORS.length] ?? NEUTRAL_COLOR;
}
