interface PendingRequest<Input, Output> extends PromiseWithResolvers<Output> {
  input: Input;
}

/**
 * Groups concurrent requests into batches of at most `batchSize`, and runs one batch at a time. A request waits only
 * for the running batch, never for a timer: requests accumulate while the device is busy.
 */
export class RequestBatcher<Input, Output> {
  private readonly pending: PendingRequest<Input, Output>[] = [];
  private isRunning = false;

  constructor(
    /** Returns one output for each input, in order. */
    private readonly runBatch: (inputs: Input[]) => Promise<Output[]>,
    private readonly batchSize: number,
  ) {}

  run(input: Input): Promise<Output> {
    const request = { ...Promise.withResolvers<Output>(), input };
    this.pending.push(request);
    if (!this.isRunning) void this.runPending();
    return request.promise;
  }

  private async runPending(): Promise<void> {
    this.isRunning = true;
    while (this.pending.length > 0) {
      // Lets the callers that are ready in this turn of the event loop join the batch.
      if (this.pending.length < this.batchSize) await new Promise(setImmediate);
      const batch = this.pending.splice(0, this.batchSize);
      try {
        const outputs = await this.runBatch(batch.map(({ input }) => input));
        batch.forEach(({ resolve }, index) => resolve(outputs[index]));
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.isRunning = false;
  }
}
