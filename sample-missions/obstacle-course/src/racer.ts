import {
  type AddedZone,
  around,
  type Hud,
  type Place,
  type Pose,
  type Prop,
  type Run,
  type Seat,
  Timer,
  vec3,
  type Vec3,
  type Zone,
} from 'runhost-sdk';

/** How far below its checkpoint a racer has fallen off the course. */
const FALL_METRES = 4;
/** They are all one team, and would otherwise look alike. */
const COLORS = ['#3d9bff', '#ff9440', '#b980ff', '#ffd23f', '#35dcd4', '#ff7ac2', '#f4f4f0', '#8d5a3b'];

/** One player in the race. The course runs towards -z, so progress is a matter of z alone. */
export class Racer {
  readonly hud: Hud;
  /** Where its pawn was last seen. */
  position: Vec3;
  /** How long it took, once it has finished. */
  seconds: number | undefined;
  private checkpoint: Pose;
  private readonly trackingDue = Timer.every(1 / 15);
  private furthestZ: number;
  private readonly startZ: number;
  private readonly finishZ: number;

  constructor(
    private readonly run: Run,
    readonly seat: Seat,
  ) {
    const finish = run.zone('finish');
    this.hud = run.hud(seat);
    this.checkpoint = run.marker('start');
    this.position = this.checkpoint.position;
    this.furthestZ = this.startZ = this.position.z;
    this.finishZ = finish.pose.position.z + finish.size.z / 2;
    seat.scores.set('falls', 0);
  }

  get hasFinished(): boolean {
    return this.seconds !== undefined;
  }

  get hasFallen(): boolean {
    return this.position.y < this.checkpoint.position.y - FALL_METRES;
  }

  /** The share of the course that it has covered at best. Only the finish makes it 1. */
  get progress(): number {
    return this.hasFinished ? 1 : Math.min((this.startZ - this.furthestZ) / (this.startZ - this.finishZ), 0.99);
  }

  private get color(): string | undefined {
    return COLORS[this.seat.index % COLORS.length];
  }

  dress(): void {
    const { pawn } = this.seat;
    if (pawn) this.run.show().tint(pawn, this.color);
  }

  /** Asking the host for eight positions in every tick would take a third of the fuel. */
  track(): void {
    if (!this.trackingDue.rings()) return;
    this.position = this.seat.pawn?.position ?? this.position;
    this.furthestZ = Math.min(this.furthestZ, this.position.z);
  }

  /** The first test is far cheaper, and nearly always settles it. The second is exact to the tick. */
  hasReached(goal: Zone): boolean {
    return this.position.z < goal.pose.position.z + goal.size.z && this.isIn(goal);
  }

  isIn(zone: Zone | AddedZone): boolean {
    const { pawn } = this.seat;
    return pawn !== undefined && zone.contains(pawn);
  }

  /** Waits until it has come about as far along the course as this place. */
  async drawsLevelWith(place: Vec3): Promise<void> {
    await this.run.until(() => this.position.z < place.z + 1);
  }

  /** Shows a player the way, and is all that a bot knows of the course. */
  pointTo(target: Place | Prop, label: string): void {
    this.hud.marker('way', 'reach', around(target, 0.5), label);
    this.hud.advise('way', { straight: true });
  }

  takeCheckpoint(checkpoint: Pose): void {
    this.checkpoint = checkpoint;
    this.position = checkpoint.position;
    this.hud.notice('Checkpoint');
    this.run.show(this.seat).sound('success', { caption: '' });
    this.run.show().effect('sparks', this.seat.pawn ?? checkpoint, { color: this.color });
  }

  returnToCheckpoint(): void {
    this.run.show().effect('splash', this.position, { size: 2 });
    this.run.show(this.seat).sound('splash', { caption: '' });
    this.seat.pawn?.place(this.checkpoint);
    this.position = this.checkpoint.position;
    this.seat.scores.add('falls');
    this.hud.notice('Splash! Back to your checkpoint');
  }

  finish(): void {
    this.seconds = this.run.seconds;
    this.seat.scores.set('seconds', Math.round(this.seconds * 100) / 100);
    this.seat.excuse();
    this.hud.objective('stage', 'You made it');
    // Without a marker, a bot would stroll back onto the course.
    this.hud.marker('way', 'hold', this.run.zone('finish'), 'Finish');
    this.celebrate();
  }

  /** It dances, and sees itself with the course behind it. */
  private celebrate(): void {
    const { pawn } = this.seat;
    if (!pawn) return;
    this.run.show().effect('confetti', pawn, { size: 6 });
    this.run.show().animate(pawn, 'dance', { playback: 'looped' });
    this.run.show(this.seat).sound('fanfare');
    this.run.show(this.seat).camera({ mode: 'following', target: pawn, offset: vec3(2, 2.5, -7) });
  }
}
