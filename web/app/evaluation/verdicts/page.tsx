export { VerdictsPage as default } from '../../../evaluation/verdicts-page.tsx';
