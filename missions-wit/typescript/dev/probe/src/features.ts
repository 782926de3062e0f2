import { type Mission, type Run, Timer } from 'runhost-sdk';

const drawn = Math.random();

export const features = {
  globals(): Mission {
    const second = Timer.after(1);
    return {
      tick(run) {
        if (!second.rings()) return;
        console.log('random', drawn);
        console.log('time', Date.now(), performance.now(), new Date(), new Date(5) instanceof Date);
        run.complete();
      },
    };
  },

  checkpoint: (): Mission => ({
    tick(run) {
      const saved = run.checkpoint<{ text: string; filler: string }>();
      if (saved) {
        console.log('restored', saved.text, saved.filler.length);
        run.complete();
      } else {
        run.saveCheckpoint({ text: 'é€😀', filler: 'x'.repeat(10_000) });
        run.fail('Again');
      }
    },
  }),

  passes(run: Run): Mission {
    const order: string[] = [];
    const listener = (name: string, waits: number): Mission => ({
      listen(_, hook, pass) {
        if (hook !== 'round-start') return 'done';
        const waiting = pass === 'on' && waits-- > 0;
        order.push(`${name}:${waiting ? 'wait' : pass}`);
        return waiting ? 'wait' : 'done';
      },
      roundStart: () => order.push(`${name}:start`),
    });
    run.add(listener('a', 2), listener('b', 0));
    return {
      tick() {
        console.log('order', order.join());
        run.complete();
      },
    };
  },

  // 180 MB in all, against a limit of 64 MiB.
  garbage: (): Mission => ({
    tick(run) {
      const loop: unknown[] = [new ArrayBuffer(100_000)];
      loop.push(loop);
      if (run.seconds > 30) run.complete();
    },
  }),
};
