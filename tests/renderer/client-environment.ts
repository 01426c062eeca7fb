/** Runs in Node, but compiles `.svelte.ts` modules as for the page, so that their state is reactive. */
export default { name: 'svelte-client', viteEnvironment: 'client', setup: () => ({ teardown() {} }) };
