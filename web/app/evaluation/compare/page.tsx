export { ComparePage as default } from '../../../evaluation/compare-page.tsx';
