/** A page in a real room on an empty field, which is told that it plays another game, and whatever else a test likes. */

import type { WebSocketRoute } from 'playwright-core';
import type {
  Ability,
  Lobby,
  MissionInfo,
  RosterSeat,
  Scene,
  ServerMessage,
} from '../../../host/web/src/client/index.js';
import type { Player } from './player.js';
import type { Server } from './server.js';

const FIELD = `
box at 0 -1 0 size 200 1 200
spawn at 0 0 0 repeat 4 step 3 0 0
`;

export interface Staging {
  /** The id of a bundled game, whose teams and score labels the page is given. */
  game: string;
  abilities?: Pick<Ability, 'label' | 'touch' | 'key'>[];
  /** The pawn sprints and crouches. */
  agile?: boolean;
  party?: string;
}

export type Tell = (...messages: ServerMessage[]) => void;

const fields = new WeakMap<Server, Promise<string>>();

export async function missionInfo(server: Server, id: string): Promise<MissionInfo> {
  const { missions } = (await (await fetch(`${server.url}/lobby`)).json()) as Lobby;
  const mission = missions.find((mission) => mission.id === id);
  if (!mission) throw new Error(`the lobby has no ${id}`);
  return mission;
}

/** The player has seat 0, of team 0. The probe's commands work as usual. */
export async function stageGame(server: Server, player: Player, staging: Staging): Promise<Tell> {
  const field = fields.get(server) ?? server.publishProbeOn(FIELD);
  fields.set(server, field);
  const run = await server.openRun({ mission: await field, seats: [{ account: 'ada' }] });
  const mission = await missionInfo(server, staging.game);
  const { page } = player;
  await player.withoutWebTransport();
  await page.route('**/scene', async (route) => {
    const scene = (await (await route.fetch()).json()) as Scene;
    await route.fulfill({ json: staged(scene, mission, staging) });
  });
  let link: WebSocketRoute | undefined;
  let hasOwnRoster = false;
  await page.routeWebSocket(/\/ws\?/, (toPage) => {
    link = toPage;
    toPage.connectToServer().onMessage((data) => {
      const message = typeof data === 'string' ? (JSON.parse(data) as ServerMessage) : null;
      if (message?.type === 'roster' && hasOwnRoster) return;
      if (message?.type !== 'welcome') toPage.send(data);
      else toPage.send(JSON.stringify({ ...message, scene: staged(message.scene, mission, staging) }));
    });
  });
  await page.goto(server.gamePage(run.joinUrl(0)) + (staging.party ? `&party=${staging.party}` : ''));
  await player.playing();
  return (...messages) => {
    hasOwnRoster ||= messages.some(({ type }) => type === 'roster');
    for (const message of messages) link?.send(JSON.stringify(message));
  };
}

function staged(scene: Scene, mission: MissionInfo, { abilities = [], agile }: Staging): Scene {
  const kinds = structuredClone(scene.kinds);
  kinds.abilities = abilities.map((ability) => ({
    ...{ name: ability.label, gamepad: null, cooldownS: 0, reach: 0, push: [0, 0, 0], holding: {} },
    ...ability,
  }));
  if (agile && kinds.people.player) kinds.people.player.properties = { sprint: 1.5, crouch: 0.5 };
  return { ...scene, mission, kinds };
}

/** Seats of people who are there, numbered in their order. */
export function seatsOf(...seats: (Partial<RosterSeat> & { name: string })[]): RosterSeat[] {
  return seats.map((given, seat) => ({
    seat,
    team: 0,
    bot: false,
    state: 'present',
    pawn: null,
    scores: {},
    ...given,
  }));
}
