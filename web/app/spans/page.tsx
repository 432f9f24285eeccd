export { SpansPage as default } from '../../spans/spans-page.tsx';
