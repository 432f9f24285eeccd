import { expect, it, onTestFinished, vi } from 'vitest';
import { JobQueue, THREADS } from '../../simulator/queue.ts';

it('slow jobs leave a thread for a quick one, the first time and after', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const queue = new JobQueue();
  const running = new Set();
  const slow = (lane) =>
    queue.run(lane, 'forecast', undefined, async () => {
      running.add(lane);
      await new Promise((resolve) => setTimeout(resolve, 60_000));
      running.delete(lane);
    });
  const lanes = Array.from({ length: THREADS - 1 }, (_, index) => `slow-${index}`);

  for (const mostAtOnce of [THREADS - 1, THREADS / 3]) {
    const all = Promise.all(lanes.map(slow));
    let isDone = false;
    void queue.run('quick', 'forecast', undefined, async () => {
      isDone = true;
    });
    await vi.advanceTimersByTimeAsync(3_000);
    expect([isDone, running.size]).toEqual([true, mostAtOnce]);
    await Promise.all([all, vi.runAllTimersAsync()]);
  }
});
