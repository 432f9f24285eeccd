export { AdvisoriesPage as default } from '../../advisories/advisories-page.tsx';
