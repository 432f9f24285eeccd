import { externalDomain } from '../../domains/external/domain.ts';

/** The external domain on a simulator that is a function in this process. `asked` has each request. */
export function externalOn(simulate, version = '1') {
  const asked = [];
  const domain = externalDomain(
    {
      edition: () => version,
      ask: ({ context, plans }) =>
        plans.map((plan) => {
          asked.push({ ...context, plan });
          return { violations: [], ...simulate({ ...context, plan }) };
        }),
    },
    version,
  );
  return { domain, asked };
}
