export { LabelPage as default } from '../../../evaluation/label-page.tsx';
