import { el, fill, onChange, type Child } from '../common/dom.js';
import { failureSummary, resultSummary } from '../tool/result.js';
import type { Status } from './status.js';

type Ending = Pick<Status, 'result' | 'failure' | 'info'>;

/** What is wrong with the build or the settings, and how the run ended. */
export class Reports {
  private readonly errors = new Report('problem', 'Build errors');
  private readonly refusal = new Report('problem refusal', 'The settings don’t suit this build');
  private readonly warnings = new Report('warnings', 'Warnings');
  private readonly result = el('section', 'result');
  readonly element = el(
    'div',
    'reports',
    this.errors.element,
    this.refusal.element,
    this.result,
    this.warnings.element,
  );
  private readonly showEnding = onChange((ending: Ending) => fill(this.result, ...summaryOf(ending)));

  update({ problems, refusal, warnings, result, failure, info }: Status): void {
    this.errors.show(problems);
    this.refusal.show(refusal);
    this.warnings.show(warnings.join('\n'));
    this.showEnding({ result, failure, info });
  }
}

/** A text under a heading, or nothing. */
class Report {
  readonly element: HTMLElement;
  readonly show: (text: string | null) => void;

  constructor(className: string, heading: string) {
    this.element = el('section', className);
    this.show = onChange((text) =>
      fill(this.element, text && el('h2', 'eyebrow', heading), text && el('pre', '', text)),
    );
  }
}

function summaryOf({ result, failure, info }: Ending): Child[] {
  if (result) return resultSummary(result, info ?? undefined);
  return failure === null ? [] : failureSummary(failure);
}
