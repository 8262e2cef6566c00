// A study in rounds, each with twice the runs of the last. A seed makes the first runs of each the
// same, so what is shown is always exactly what `pcpn replicate -n` gives for that many.
import { ask, resultOf } from '../server';
import { Store } from '../store';

type Interval = [low: number | null, high: number | null];

export interface Estimate {
  n: number;
  mean: number | null;
  ci95: Interval;
}

export interface Measure extends Estimate {
  kind: 'breakpoint' | 'chance' | 'collector';
  unit?: string;
  /** What it is a figure of, if other monitors have stopped runs. */
  of?: string;
  shows?: 'count';
  count?: Estimate;
  /** Of the time to an event: that it comes at all. */
  probability?: Estimate;
  median?: { value: number | null; ci95: Interval };
}

export interface Combination {
  scenario?: string;
  policy?: string;
  parameters: Record<string, string | number | boolean>;
}

export interface Point extends Combination {
  runs: number;
  cut_short: number;
  precise?: boolean;
  history?: { note: string };
  monitors: Record<string, Measure>;
}

export interface Crossing extends Combination {
  parameter: string;
  monitor: string;
  bound: number;
  verdict: string;
  value: number | null;
  ci95: Interval;
}

export interface Round {
  seed: number;
  results: Point[];
  crossings?: Crossing[];
}

export type Goal = { runs: number } | { precision: number };

/** All that the results depend on. */
export interface Plan {
  question: object;
  goal: Goal;
}

export interface StudyState {
  plan?: Plan;
  /** The question that the latest round answers, and the most runs that it allowed. */
  asked?: object;
  runs: number;
  first?: Round;
  latest?: Round;
  failure?: string;
  remarks?: string;
  isRunning: boolean;
}

const FIRST_RUNS = 16;

/** Rounds towards a precision end here, and leave the rest to the experiment's own limit. */
const MOST_ROUND_RUNS = 2 ** 22;

/** A round is shown at least this long, so that the eye can follow. */
const GLANCE_MILLISECONDS = 120;

export class Studies extends Store<StudyState> {
  private running?: AbortController;

  constructor() {
    super({ runs: 0, isRunning: false });
  }

  async start(plan: Plan): Promise<void> {
    this.stop();
    const { signal } = (this.running = new AbortController());
    const nothing = { first: undefined, latest: undefined, failure: undefined, remarks: undefined };
    this.set({ ...nothing, plan, runs: 0, isRunning: true });
    const { question, goal } = plan;
    const most = 'runs' in goal ? goal.runs : MOST_ROUND_RUNS;
    const precision = 'precision' in goal ? String(goal.precision) : undefined;
    while (this.state.runs < most && !this.state.latest?.results.every(({ precise }) => precise)) {
      const runs = Math.min(most, Math.max(FIRST_RUNS, 2 * this.state.runs));
      if (!(await this.play({ ...question, precision, runs }, runs, signal))) return;
    }
    // A limit on the runs can end them early, so the last word is the experiment's as it stands.
    if (precision && !(await this.play(question, Infinity, signal))) return;
    this.set({ isRunning: false });
  }

  /** False if the study ends with this round. */
  private async play(asked: object, runs: number, signal: AbortSignal): Promise<boolean> {
    const [reply] = await Promise.all([
      ask('replicate', asked, signal),
      new Promise((resolve) => setTimeout(resolve, GLANCE_MILLISECONDS)),
    ]);
    if (signal.aborted) return false;
    const latest = reply.done ? resultOf<Round>(reply) : undefined;
    if (latest)
      this.set({ asked, runs, latest, first: this.state.first ?? latest, remarks: reply.messages });
    else this.set({ failure: reply.messages, isRunning: false });
    return latest !== undefined;
  }

  stop(): void {
    this.running?.abort();
    this.set({ isRunning: false });
  }
}
