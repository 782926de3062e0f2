import { type Pose, type Round, type Run, type Seat, Team } from 'runhost-sdk';
import { Flag } from './flag.js';
import { taskFor } from './tasks.js';

/** One round: the two flags, captures, and what each player is told to do. */
export class Match implements Round {
  private readonly red: Flag;
  private readonly blue: Flag;
  /** Where each team may spawn. */
  private readonly entries: Pose[][];
  /** In haste a capture counts wherever the team's own flag is, which ends a stand-off. */
  private haste = false;

  constructor(run: Run) {
    this.red = new Flag(run, Team.at(0), 'red');
    this.blue = new Flag(run, Team.at(1), 'blue');
    this.entries = [run.markers('entry-0'), run.markers('entry-1')];
    for (const seat of run.seats()) this.chooseSpawn(run, seat);
  }

  spawned(run: Run, seat: Seat): void {
    this.brief(run, seat);
    this.chooseSpawn(run, seat);
  }

  gone(run: Run): void {
    this.briefAll(run);
  }

  tick(run: Run): void {
    const { red, blue } = this;
    const before = { red: red.state, blue: blue.state, haste: this.haste };
    red.tick();
    blue.tick();
    for (const { seat, target } of run.pickups()) (target === red.prop ? red : blue).touch(seat);
    this.tryCapture(red, blue);
    this.tryCapture(blue, red);

    this.haste = run.haste;
    if (this.haste && !before.haste) run.hud().notice('Haste: captures count while your flag is away');
    // Briefing costs more fuel than all the rest, so it waits for a change.
    if (red.state !== before.red || blue.state !== before.blue || this.haste !== before.haste) this.briefAll(run);
  }

  /** Picks where the seat spawns next. Teammates are set side by side, in case they draw the same place. */
  private chooseSpawn(run: Run, seat: Seat): void {
    const place = run.pick(this.entries[seat.team.index] ?? []);
    if (place) seat.setSpawn(place.moved(-1.5 * seat.team.seats().indexOf(seat), 0));
  }

  private tryCapture(theirs: Flag, own: Flag): void {
    const { carrier } = theirs;
    if (!carrier || !this.canCapture(own) || !own.base.contains(theirs.prop)) return;
    carrier.scores.add('captures');
    carrier.team.scores.add('captures');
    theirs.goHome(`${carrier.name} captures the ${theirs.team.name} flag`);
  }

  private canCapture(own: Flag): boolean {
    return own.state.is === 'home' || this.haste;
  }

  private briefAll(run: Run): void {
    for (const seat of run.seats()) this.brief(run, seat);
  }

  private brief(run: Run, seat: Seat): void {
    const [own, theirs] = seat.team === this.red.team ? [this.red, this.blue] : [this.blue, this.red];
    const { text, verb, at, label } = taskFor(seat, own, theirs, this.canCapture(own));
    const hud = run.hud(seat);
    hud.objective('task', text);
    hud.marker('task', verb, at, label);
    // Waiting in the base with the flag is the job, not idling.
    seat.excuse(verb === 'hold');
  }
}
