/** The time of some work within this process, divided by how often it is done. */
export async function timed(work: () => Promise<unknown>, repeats = 1) {
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  for (let done = 0; done < repeats; done++) await work();
  const { user, system } = process.cpuUsage(cpu);
  return { cpuMs: (user + system) / 1000 / repeats, clockMs: (performance.now() - start) / repeats };
}
