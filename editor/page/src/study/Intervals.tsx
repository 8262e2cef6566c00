// A table for each monitor, with its intervals drawn. The scale covers the first round's too, so
// that they are seen to narrow.
import type { ReactNode } from 'react';
import { capitalised, counted, figure } from '../wording';
import type { Combination, Crossing, Estimate, Measure, Point, Round } from './studies';

function factorsOf({ scenario, policy = 'none', parameters }: Combination): string[] {
  const settings = Object.entries(parameters).map(
    ([name, value]) => `${name} = ${typeof value === 'number' ? figure(value, 6) : value}`,
  );
  return [scenario ?? '', `policy ${policy}`, ...settings];
}

/** By what sets it apart from the others. */
function nameOf(point: Combination, all: Combination[]): string {
  const others = all.map(factorsOf);
  const own = factorsOf(point).filter((factor) =>
    others.some((factors) => !factors.includes(factor)),
  );
  return own.join(', ') || (point.scenario ?? 'the net');
}

/** One figure of a monitor, which gets a table. */
interface Figure {
  meaning: string;
  isShare?: boolean;
  /** What stands for it where the runs give none. */
  lacking: string;
  of: (measure: Measure) => Estimate | undefined;
}

/** A mean time would be of only the runs that had the event, and so too short. A median is of all. */
function figuresOf({ kind, unit, shows, probability }: Measure): Figure[] {
  const inUnit = unit ? `, in ${unit}` : '';
  const chance = {
    meaning: 'the share of runs in which it happens',
    isShare: true,
    lacking: 'none',
  };
  if (kind !== 'collector') return [{ ...chance, of: (measure) => measure }];
  if (shows === 'count')
    return [{ meaning: 'the mean count in a run', lacking: 'none', of: ({ count }) => count }];
  if (!probability)
    return [{ meaning: `the mean${inUnit}`, lacking: 'none', of: (measure) => measure }];
  return [
    { ...chance, of: (measure) => measure.probability },
    {
      meaning: `the time by which half of all runs have had it${inUnit}`,
      lacking: 'not reached',
      of: ({ median, probability }) =>
        median && { n: probability?.n ?? 0, mean: median.value, ci95: median.ci95 },
    },
  ];
}

function scaleOf(estimates: Estimate[]): [number, number] {
  const values = estimates
    .flatMap(({ mean, ci95 }) => [mean, ...ci95])
    .filter((value) => typeof value === 'number');
  const [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const isPositive = low >= 0;
  const unit = 10 ** Math.floor(Math.log10(high - low || Math.abs(high) || 1));
  return [
    Math.max(isPositive ? 0 : -Infinity, Math.ceil(low / unit - 1) * unit),
    Math.floor(high / unit + 1) * unit,
  ];
}

interface Props {
  first: Round;
  latest: Round;
  onWatch: (point: Point) => void;
}

function Table({
  name,
  shown,
  first,
  latest,
  onWatch,
}: Props & { name: string; shown: Figure }): ReactNode {
  const estimateAt = ({ monitors }: Point) => monitors[name] && shown.of(monitors[name]);
  const estimates = [...latest.results, ...first.results].flatMap(
    (point) => estimateAt(point) ?? [],
  );
  const [least, most] = shown.isShare ? [0, 1] : scaleOf(estimates);
  const share = (value: number) => `${(100 * (value - least)) / (most - least)}%`;
  const text = (value: number) => (shown.isShare ? `${figure(100 * value, 3)}%` : figure(value));
  const intervalText = (low: number | null, high: number | null) => {
    if (low === null) return high === null ? '' : `at most ${text(high)}`;
    return high === null ? `at least ${text(low)}` : `${text(low)} to ${text(high)}`;
  };
  const caveats = latest.results.map((point) => {
    const n = estimateAt(point)?.n ?? 0;
    const some = `only of the ${figure(n)} of ${counted(point.runs, 'run')} that had any`;
    return [n < point.runs && some, point.monitors[name]?.of].filter(Boolean).join('; ');
  });
  const differ = new Set(caveats).size > 1;
  const row = (point: Point, index: number) => {
    const { mean = null, ci95: [low, high] = [null, null] } = estimateAt(point) ?? {};
    const hasInterval = low !== null || high !== null;
    return (
      <tr key={index}>
        <td className="tight">{nameOf(point, latest.results)}</td>
        <td className="number">
          <b>{mean === null ? shown.lacking : text(mean)}</b>
        </td>
        <td className="number faint">{intervalText(low, high)}</td>
        <td className="plot">
          <div>
            {hasInterval && (
              <span
                style={{ left: share(low ?? least), right: `calc(100% - ${share(high ?? most)})` }}
              />
            )}
            {mean !== null && <i style={{ left: share(mean) }} />}
          </div>
        </td>
        {differ && <td className="caveat faint">{caveats[index]}</td>}
        <td className="tight">
          <button className="link" onClick={() => onWatch(point)}>
            Watch
          </button>
        </td>
      </tr>
    );
  };
  return (
    <>
      <h3>
        {name} <small>{shown.meaning}</small>
      </h3>
      {!differ && caveats[0] && <p className="fault warning">{capitalised(caveats[0])}.</p>}
      <table>
        <thead>
          <tr>
            <td />
            <th className="number">Estimate</th>
            <th className="number">95% interval</th>
            <th className="plot">
              <p>
                <span>{text(least)}</span>
                <span>{text(most)}</span>
              </p>
            </th>
            {differ && <td />}
            <td />
          </tr>
        </thead>
        <tbody>{latest.results.map(row)}</tbody>
      </table>
    </>
  );
}

function crossingText({
  monitor,
  bound,
  parameter,
  value,
  ci95: [low, high],
  verdict,
}: Crossing): string {
  if (value === null)
    return `Where ${monitor} crosses ${figure(bound)} along ${parameter}: ${verdict.replaceAll('_', ' ')}.`;
  const interval = low !== null && high !== null ? ` (${figure(low)} to ${figure(high)})` : '';
  return `${monitor} crosses ${figure(bound)} at ${parameter} = ${figure(value)}${interval}.`;
}

export function Intervals(props: Props): ReactNode {
  const { results, crossings = [] } = props.latest;
  const monitors = new Map(results.flatMap((point) => Object.entries(point.monitors)));
  const notes = new Set(results.flatMap(({ history }) => history?.note ?? []));
  const cutShort = results.reduce((sum, point) => sum + point.cut_short, 0);
  return (
    <>
      {monitors.size === 0 && (
        <p className="faint">This net has no monitors, so the runs measured nothing.</p>
      )}
      {cutShort > 0 && (
        <p className="fault warning">{figure(cutShort)} of the runs were cut short by a limit.</p>
      )}
      {[...notes].map((note) => (
        <p key={note} className="faint">
          {note}
        </p>
      ))}
      {crossings.map((crossing, index) => (
        <p key={index} className="finding">
          {crossings.length > 1 && `${nameOf(crossing, crossings)}: `}
          {crossingText(crossing)}
        </p>
      ))}
      {[...monitors].map(([name, measure]) => (
        <section key={name} aria-label={name}>
          {figuresOf(measure).map((shown) => (
            <Table key={shown.meaning} name={name} shown={shown} {...props} />
          ))}
        </section>
      ))}
    </>
  );
}
