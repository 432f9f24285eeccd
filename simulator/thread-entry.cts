// Piscina tries `require` first. Node 20 aborts the whole process if a thread is ended while it requires an ES module,
// as happens when a pool is closed soon after it was warmed. So this file is CommonJS, and imports the thread's code.
module.exports = import('./thread.ts').then((thread) => thread.default);
