import type { Api } from './api.js';
import { confirmThen } from './dialogs.js';
import type { RoomStatus, SeatStatus } from './wire.js';

export function confirmEnd(api: Api, run: string, done: () => void): void {
  const consequence = 'Its result is “abandoned”, with the scores so far, and it has a recording.';
  const question = { title: 'End this run?', subject: run, consequence, verb: 'End run' };
  confirmThen(question, () => api.endRun(run).then(done));
}

export function confirmKick(api: Api, { id, run }: RoomStatus, { seat, account }: SeatStatus, done: () => void): void {
  const consequence = run
    ? 'The player is disconnected and can’t come back. The run goes on, and its result says who was kicked.'
    : 'The player is disconnected and kept out of this room, but can ask for another of the level.';
  const kick = () => (run ? api.kickSeat(run, seat) : api.removePlayer(id, account));
  const question = { title: 'Kick this player?', subject: account, consequence, verb: 'Kick player' };
  confirmThen(question, () => kick().then(done));
}
