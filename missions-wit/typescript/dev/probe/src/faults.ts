import { type Mission, Refusal, type Run } from 'runhost-sdk';

function remove(): never {
  throw new RangeError('too far');
}

export const faults = {
  // `remove` is also a name in the SDK, so the bundler changes it.
  throws: (): Mission => ({
    tick() {
      remove();
    },
  }),

  refused(run: Run): Mission {
    try {
      run.zone('nowhere');
    } catch (error) {
      console.log('caught', error instanceof Refusal);
    }
    run.marker('nowhere');
    return {};
  },

  mistyped(run: Run): Mission {
    run.setRoundLimit(run.params<{ missing: number }>().missing);
    return {};
  },

  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- That is the mistake under test.
  async: (): Mission => ({ tick: () => Promise.resolve() }),

  'task-throws'(run: Run): Mission {
    run.start(async () => {
      await run.sleep(0.1);
      run.marker('nowhere');
    });
    return {};
  },

  rejected: (): Mission => ({
    tick() {
      void Promise.reject(new Error('unheard')).then(String);
    },
  }),
};
