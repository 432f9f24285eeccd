export { OverviewPage as default } from '../../evaluation/overview-page.tsx';
