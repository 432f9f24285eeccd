export { SeatsPage as default } from '../../seat/seats-page.tsx';
