import type { AgentDefinition, ListeningAgent, ListenOptions } from './agent-definition.ts';

/** Makes an agent that runs as an A2A service of its own, and signs with a key that Muster never has. */
export function defineAgent(definition: AgentDefinition): { listen(options: ListenOptions): Promise<ListeningAgent> } {
  return { listen: async (options) => (await import('./agent-server.ts')).serveAgent(definition, options) };
}
