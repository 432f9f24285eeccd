export { SetsPage as default } from '../../../evaluation/sets-page.tsx';
