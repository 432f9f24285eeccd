import { oxygen } from './oxygen.ts';

export default { domains: [oxygen] };
