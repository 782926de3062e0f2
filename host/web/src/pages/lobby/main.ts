import '../common/base.css';
import './lobby.css';
import { Home } from './home.js';
import { Party } from './party.js';

const party = new URLSearchParams(location.search).get('party');
document.body.append((party ? new Party(party) : new Home()).element);
