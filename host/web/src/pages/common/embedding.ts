export type Tool = 'dev' | 'watch';
export type Layer = 'zones' | 'colliders' | 'mesh' | 'paths' | 'cones';

/**
 * What a tool's page asks of the game page inside it. It is written on the frame's element, where the game can read it
 * from its first line on, and where a page of another origin can't be heard.
 */
export type Embedding = { tool?: Tool } & Partial<Record<Layer, 'on' | 'off'>>;

/** Live, and empty in a page of its own. */
export const embedding: Embedding = (frameElement as HTMLElement | null)?.dataset ?? {};
