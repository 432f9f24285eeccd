export { OutputPage as default } from '../../../evaluation/output-page.tsx';
