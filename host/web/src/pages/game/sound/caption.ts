/** Words for a sound, and which way it lies. `side` is null for what is ahead, close by or everywhere. */
export interface Caption {
  text: string;
  side: 'left' | 'right' | 'behind' | null;
}
