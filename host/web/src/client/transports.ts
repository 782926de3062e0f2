import { isMixedContent } from './mixed-content.js';
import { Refusal } from './refusal.js';
import { httpGet, RoomFiles, type Get } from './room-files.js';
import { offerOf, type Offer } from './web-transport/offer.js';
import { Session, type WebTransportClass } from './web-transport/session.js';

export interface TransportOptions {
  transport?: 'auto' | 'webSocket' | 'webTransport';
  protocol?: string;
  WebSocket?: unknown;
  WebTransport?: WebTransportClass;
}

/** Enough for a handshake that loses a packet or two, and all that a player behind a firewall has to wait. */
const OPENING_MS = 2000;
/** After UDP has failed with another server. It is probably the player's network, and in a move everyone waits. */
const DOUBTFUL_OPENING_MS = 750;
const AVOID_UDP_MS = 10 * 60_000;

/** Decides which way a client reaches a server, and keeps its WebTransport sessions. */
export class Transports {
  private readonly WebTransport: WebTransportClass | undefined;
  /** Opened for files or ahead of need, and yet to take a seat. */
  private spare: Session | null = null;
  private seated: Session | null = null;
  private udpFailure: { address: string; at: number } | null = null;
  private isClosed = false;

  constructor(private readonly options: TransportOptions) {
    const { transport = 'auto', protocol = 'runhost.bin.v2' } = options;
    // Whoever gives a socket class means it to carry the game.
    const mayUseGlobal = transport === 'webTransport' || !options.WebSocket;
    const global = mayUseGlobal ? (globalThis as { WebTransport?: WebTransportClass }).WebTransport : undefined;
    const isWanted = transport !== 'webSocket' && protocol === 'runhost.bin.v2';
    this.WebTransport = isWanted ? (options.WebTransport ?? global) : undefined;
  }

  /** Without WebTransport even mixed content is tried, since a browser can be set to allow it. */
  allowsSocket(joinUrl: string): boolean {
    return this.options.transport !== 'webTransport' && !(isMixedContent(joinUrl) && this.offer(joinUrl));
  }

  /** Why a server that can't be reached may be so for good. */
  obstacle(joinUrl: string, detail?: string): Refusal | null {
    return isMixedContent(joinUrl) ? new Refusal('udpBlocked', detail) : null;
  }

  /** See `RoomFiles` for `givesUp`. A session that never opens must not be waited for, so it always holds for one. */
  files(joinUrl: string, givesUp: boolean): RoomFiles {
    const offer = isMixedContent(joinUrl) ? this.offer(joinUrl) : null;
    if (!offer) return new RoomFiles(joinUrl, { givesUp, get: httpGet });
    const get: Get = async (url, request) => {
      if (!isMixedContent(url)) return httpGet(url, request);
      const session = this.seated?.isClosed === false ? this.seated : this.liveSpare(offer, joinUrl);
      try {
        return await session.get(url.pathname.slice(offer.prefix.length), request);
      } catch (error) {
        // Its server may be gone, which QUIC takes long to notice.
        if (session === this.spare && session.hasOpened) session.close();
        const hasMoved = session !== this.seated && this.seated?.isClosed === false;
        if (hasMoved && !request.signal.aborted) return get(url, request);
        throw error;
      }
    };
    return new RoomFiles(joinUrl, { givesUp: true, get });
  }

  /** Starts the handshake that `takeSession` would. */
  prepare(joinUrl: string): void {
    const offer = this.offerToTry(joinUrl);
    if (offer && !this.isClosed) this.liveSpare(offer, joinUrl);
  }

  /** A session to take the seat with, which may be opening or have failed. Null if WebTransport is not to be tried. */
  takeSession(joinUrl: string): Session | null {
    const offer = this.offerToTry(joinUrl);
    if (!offer) {
      this.spare?.close();
      return (this.spare = null);
    }
    // One that failed while the map was loading has had its time.
    const isTried = this.spare?.url === offer.url && !this.spare.hasOpened;
    this.seated = isTried ? this.spare : this.liveSpare(offer, joinUrl);
    this.spare = null;
    return this.seated;
  }

  /** WebSocket has worked where WebTransport had just failed. */
  avoidUdp(joinUrl: string): void {
    const offer = this.offer(joinUrl);
    if (offer) this.udpFailure = { address: offer.address, at: performance.now() };
  }

  /** A session that has the seat is closed by its link. */
  close(): void {
    this.isClosed = true;
    this.spare?.close();
  }

  private offer(joinUrl: string): Offer | null {
    return this.WebTransport ? offerOf(joinUrl) : null;
  }

  private offerToTry(joinUrl: string): Offer | null {
    const offer = this.offer(joinUrl);
    return offer?.address === this.avoidedAddress() && this.allowsSocket(joinUrl) ? null : offer;
  }

  private avoidedAddress(): string | null {
    const { udpFailure } = this;
    return udpFailure && performance.now() - udpFailure.at < AVOID_UDP_MS ? udpFailure.address : null;
  }

  private liveSpare(offer: Offer, joinUrl: string): Session {
    if (this.spare?.url === offer.url && !this.spare.isClosed) return this.spare;
    if (this.isClosed || !this.WebTransport) throw new Refusal('left');
    this.spare?.close();
    const patienceMs = this.avoidedAddress() === null ? OPENING_MS : DOUBTFUL_OPENING_MS;
    // With nothing to fall back on, a handshake is left to the browser, which delays new ones after many have failed.
    this.spare = new Session(this.WebTransport, offer, this.allowsSocket(joinUrl) ? patienceMs : null);
    return this.spare;
  }
}
