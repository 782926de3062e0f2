import { eachRound, type Mission, type Run } from 'runhost-sdk';

/** A case that is one task, and completes the run when that returns. */
export function story(script: (run: Run) => Promise<void>): () => Mission {
  return () =>
    eachRound((run) => {
      run.start(async () => {
        await run.sleep(0);
        await script(run);
        run.complete();
      });
      return {};
    });
}
