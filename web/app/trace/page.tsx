export { TracePage as default } from '../../trace/trace-page.tsx';
