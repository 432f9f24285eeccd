export { IncidentPage as default } from '../../incident/incident-page.tsx';
