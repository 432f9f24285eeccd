export { SeatPage as default } from '../../seat/seat-page.tsx';
