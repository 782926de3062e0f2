import type { NumberedInput, Transport } from './link.js';

/** A message's JSON, or an input. */
export type Outgoing = string | NumberedInput;

/** The inputs of a move's longest pause. A server takes that many at once, as the backlog of a stalled link. */
const KEPT = 600;

/** What was last sent on a link, for the room to be given what it had not played when it moved. */
export class Outbox {
  /** `place` counts from 1 among the messages of the socket or stream. It is null for what went as a datagram. */
  private kept: { outgoing: Outgoing; place: number | null }[] = [];
  private count = 0;

  /** `transport` is null for what is not sent yet, since the room is moving. */
  add(outgoing: Outgoing, transport: Transport | null): void {
    const isDatagram = transport === 'webTransport' && typeof outgoing !== 'string';
    const place = transport === null ? Infinity : isDatagram ? null : ++this.count;
    if (this.kept.push({ outgoing, place }) > KEPT) this.kept.shift();
  }

  /** Forgets the first `heard` messages, and the datagrams' inputs up to the `seq` that is `taken`. */
  dropPlayed(heard: number, taken: number): void {
    this.kept = this.kept
      .filter(({ outgoing, place }) => (place === null ? (outgoing as NumberedInput).seq > taken : place > heard))
      .map(({ outgoing }) => ({ outgoing, place: Infinity }));
  }

  /** Empties it, for a new link. */
  take(): Outgoing[] {
    this.count = 0;
    return this.kept.splice(0).map(({ outgoing }) => outgoing);
  }
}
