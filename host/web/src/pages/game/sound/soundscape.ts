/**
 * The game's sound. The `Director` turns the client's messages and views into cues and captions. The `Mixer` gives
 * voices to the loudest cues, with recordings from the `Library`, and the `Output` takes them to the speakers.
 */

import type { Client } from '../../../client/index.js';
import { preferences } from '../preferences.js';
import type { Caption } from './caption.js';
import { cue } from './cue.js';
import { Director, type Frame } from './director.js';
import { Library } from './library.js';
import { Mixer } from './mixer.js';
import { Output } from './output.js';
import { SoundFiles } from './sound-files.js';

/** A room may close with its result, whose fanfare is allowed to end. */
const RING_OUT_MS = 3000;
const CLICKABLE = 'button, a.button, input[type=checkbox], input[type=radio], [role=tab]';

/** Make it before the client joins. It listens to the client, the settings and the document by itself. */
export class Soundscape {
  private readonly output: Output;
  private readonly director: Director;
  private mixer: Mixer | null = null;

  constructor(
    private readonly client: Client,
    onCaption: (caption: Caption) => void,
  ) {
    const files = new SoundFiles(client);
    this.output = new Output({
      opened: (buses) => (this.mixer = new Mixer(buses, new Library(buses.context, files))),
      silenced: () => this.mixer?.dropMoments(),
    });
    this.director = new Director(
      client,
      () => (this.output.sounding && client.status.is !== 'closed' ? this.mixer : null),
      (caption) => {
        if (preferences.captions && !document.hidden) onCaption(caption);
      },
    );
    client.on('status', (status) => {
      if (status.is === 'closed') this.close();
    });
    // No frames run in a hidden tab, and what has piled up would all sound at once.
    document.addEventListener('visibilitychange', () => this.director.skip());
    document.addEventListener('click', (event) => this.clicked(event), { capture: true });
  }

  /** Call once a frame. */
  update(frame: Frame): void {
    if (this.client.status.is === 'closed') return;
    this.output.hold(this.client.show.rate === 0);
    this.output.poll();
    this.director.update(frame);
  }

  /** The player's weapon has fired, which no state has told of yet. */
  ownShot(): void {
    this.director.ownShot();
  }

  private clicked({ target }: Event): void {
    if (target instanceof Element && target.closest(CLICKABLE)) this.director.play(cue('click'));
  }

  private close(): void {
    this.mixer?.loop(new Map());
    this.mixer?.setMusic(null);
    if (this.mixer && this.client.result) setTimeout(() => this.output.hold(true), RING_OUT_MS);
    else this.output.hold(true);
  }
}
