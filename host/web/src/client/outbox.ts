type Data = string | Uint8Array;

/** The inputs of a move's longest pause. A server takes that many at once, as the backlog of a stalled link. */
const KEPT = 600;

/** What was last sent on a socket, for the room to be given what it had not played when it moved. */
export class Outbox {
  private kept: Data[] = [];
  private count = 0;

  add(data: Data): void {
    this.count++;
    if (this.kept.push(data) > KEPT) this.kept.shift();
  }

  /** Forgets the first `heard` of all that was ever added. */
  dropHeard(heard: number): void {
    this.kept = this.kept.slice(Math.max(0, this.kept.length - (this.count - heard)));
  }

  /** Empties it, for a new socket. */
  take(): Data[] {
    this.count = 0;
    return this.kept.splice(0);
  }
}
