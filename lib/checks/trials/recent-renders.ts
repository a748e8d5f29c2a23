import type { OnChoice } from '../../go-template/engine/choices';
import { equal } from '../../kubernetes/values';
import { goTemplating } from '../../simulator/functions/go-templating';
import type { FunctionContext, RunFunctionRequest, RunFunctionResponse } from '../../simulator/functions/protocol';

/** A pass calls a template once, and again for each round of look-ups. */
const KEPT = 4;

interface Render {
  readonly request: RunFunctionRequest;
  readonly response: RunFunctionResponse;
  /** Absent if nobody asked for them. */
  readonly choices: Parameters<OnChoice>[] | undefined;
}

class WatchedClock extends Date {
  wasRead = false;

  override getTime(): number {
    this.wasRead = true;
    return super.getTime();
  }
}

/** Most XRs of a trial are idle in most passes, while another catches up. This spares their templates the same work. */
export class RecentRenders {
  private readonly byXr = new Map<unknown, Render[]>();

  async render(xrUid: unknown, request: RunFunctionRequest, context: FunctionContext): Promise<RunFunctionResponse> {
    const { onChoice } = context;
    const recent = this.byXr.get(xrUid) ?? [];
    const known = recent.find((one) => (one.choices !== undefined || !onChoice) && equal(one.request, request));
    if (known) {
      for (const choice of known.choices ?? []) onChoice?.(...choice);
      return known.response;
    }
    const choices: Parameters<OnChoice>[] = [];
    const record: OnChoice = (...choice) => {
      choices.push(choice);
      onChoice?.(...choice);
    };
    const clock = new WatchedClock(context.now);
    const draws: number[] = [];
    const response = await goTemplating(request, {
      ...context,
      now: clock,
      random() {
        const draw = context.random();
        draws.push(draw);
        return draw;
      },
      onChoice: onChoice && record,
    });
    const isRepeatable = draws.length === 0 && !clock.wasRead;
    if (isRepeatable)
      this.byXr.set(xrUid, [{ request, response, choices: onChoice && choices }, ...recent].slice(0, KEPT));
    return response;
  }
}
