import { type Prop, type Run, type Seat, type Team, Timer, type Zone } from 'runhost-sdk';

/** How long a dropped flag lies before it goes home by itself. */
const RETURN_SECONDS = 20;

type State = { is: 'home' } | { is: 'carried'; by: Seat } | { is: 'dropped'; returns: Timer };

/** One team's flag, and the base that it stands in. */
export class Flag {
  readonly base: Zone;
  readonly prop: Prop;
  state: State = { is: 'home' };

  constructor(
    private readonly run: Run,
    readonly team: Team,
    color: string,
  ) {
    this.base = run.zone(`${color}-base`);
    this.prop = run.spawnProp(`${color}-flag`, this.base.pose);
    this.prop.setPickup();
  }

  get carrier(): Seat | undefined {
    return this.state.is === 'carried' ? this.state.by : undefined;
  }

  /** The other team takes it with a touch, and its own team sends it home. */
  touch(seat: Seat): void {
    const { pawn } = seat;
    if (!pawn?.isAlive || this.carrier) return;
    if (seat.team !== this.team) {
      this.prop.attachTo(pawn);
      this.state = { is: 'carried', by: seat };
      this.run.hud().notice(`${seat.name} has the ${this.team.name} flag`);
    } else if (this.state.is === 'dropped') {
      seat.scores.add('returns');
      this.goHome(`${seat.name} returns the ${this.team.name} flag`);
    }
  }

  tick(): void {
    if (this.state.is === 'carried' && !this.prop.carrier) {
      this.state = { is: 'dropped', returns: Timer.after(RETURN_SECONDS) };
      this.run.hud().notice(`The ${this.team.name} flag is down`);
    } else if (this.state.is === 'dropped' && this.state.returns.rings()) {
      this.goHome(`The ${this.team.name} flag is back`);
    }
  }

  goHome(notice: string): void {
    this.prop.place(this.base.pose);
    this.state = { is: 'home' };
    this.run.hud().notice(notice);
  }
}
