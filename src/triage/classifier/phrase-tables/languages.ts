import { foldText } from "../clauses.ts";
import { createPhraseMatcher, type PhraseMatcher } from "../phrases.ts";

const ADJACENT_CJK_CHARACTER_PATTERN =
  /[\u3040-\u30ff\u4e00-\u9fff](?=[\u3040-\u30ff\u4e00-\u9fff])/g;

/**
 * Creates a matcher for a non-English table. Each table covers Germanic, Romance, Slavic and East
 * Asian languages.
 */
const createFoldedMatcher = (table: string): PhraseMatcher =>
  createPhraseMatcher(foldText(table).replace(ADJACENT_CJK_CHARACTER_PATTERN, "$& "));

export const NON_ENGLISH_PHRASES = {
  urgency: createFoldedMatcher(`
    dringend, sofort, jetzt, meteen,
    urgente*, ahora, agora, maintenant, tout de suite, subito, cuanto antes,
    pilne, natychmiast, срочно, сейчас, немедленно,
    紧急, 马上, 立即, 尽快, 至急, 今すぐ, 긴급*, 당장
  `),
  deferral: createFoldedMatcher(`
    irgendwann, ^ später, für|vielleicht später, in zukunft, nicht jetzt|dringend, hat zeit, ooit,
    algún día, más adelante, en el futuro, a|no|in futuro, para después|luego|depois, ahora no,
    no es urgente, puede esperar, ^ plus tard, pour plus tard, un jour, à terme, pas urgent,
    algum dia, futuramente, un giorno, più avanti, prima o poi,
    kiedyś, w przyszłości, na później, когда нибудь, в будущем, на потом, не срочно,
    以后可以, 以后再, 以后考虑, 将来, 有空, 不急, いつか, いずれ, 後回し, 나중에, 언젠가
  `),
  defect: createFoldedMatcher(`
    fehler*, fehlt|fehlen, kaputt, stürzt, absturz, falsch*, langsam, funktioniert|geht|lädt ~ nicht,
    werkt ~ niet, kapot, fout*,
    falla*, falta*, roto, atasca*, no funciona|carga|se, lento|lenta, erreur*, plante, cassé|cassée,
    faux|fausse, manque, ne ~ pas, erro|errore, quebr*, não ~ funciona|está, non funziona, rotto|rotta, manca,
    błąd, błęd*, nie działa*, ошибк*, не работа*, слома*, падает, вылета*, не працює,
    报错, 错误, 崩溃, 失败, 无法, 不能, 坏了, エラー, バグ, 落ち, 動かない, できない, 失敗, 오류*, 버그*, 에러*, 멈춤|멈춰*
  `),
  requirement: createFoldedMatcher(`
    muss|müssen, soll*, bitte, brauch*, hinzufügen, einbauen, beheben, entfernen, moet*, toevoegen, graag,
    hay|tenemos que, necesit*, debe|deben|debemos|debería*, añad*, agreg*, arregl*, corrig*, correg*,
    por favor, il faut, faudrait, doit|doivent|devrait, ajout*, precisa|precisamos|preciso,
    deve|devem|devemos|deveria, adicion*, bisogna, dobbiamo, aggiung*,
    trzeba, należy, musi|musimy, dodaj|dodać, napraw*, нужн*, надо, необходимо, долж*, добав*, исправ*,
    почин*, потрібно, треба,
    需要, 必须, 应该, 添加, 增加, 修复, 请, 必要, 追加, 修正, ください, 필요*, 추가*, 수정*
  `),
  smallEdit: createFoldedMatcher(`
    tippfehler, typfout, umbenennen,
    errata, falta de ortografía, faute de frappe, coquille, erro de digitação, refuso, renombr*, renomm*,
    literówk*, опечатк*,
    错别字, 拼写, 誤字, タイポ, 오타*
  `),
  opener: createFoldedMatcher(`
    zur|ter info*, übrigens,
    por cierto, para que conste, para tu información, pour info*, au fait, para constar, a propósito,
    per [tua] informazione,
    dla informacji, к сведению, кстати, для информации,
    顺便说一下, 顺便, 仅供参考, ちなみに, 参考まで, 참고로
  `),
  workplace: createFoldedMatcher(`
    büro, urlaub, besprechung, kantoor, vakantie, vergadering,
    oficina, reunión, vacaciones, bureau, congé, escritório, reunião, férias, ufficio, riunione,
    biur*, urlop*, spotkani*, офис*, отпуск*, встреч*,
    办公室, 会议, 放假, 共享盘, 会議, 休み, 회의*, 휴가*
  `),
  complaint: createFoldedMatcher(`
    nicht, doppelt, kein*, aber, niet, geen, maar,
    pero, mal, sin, nunca, pas, mais, jamais, não, mas, sem,
    nie, ale, не, нет, но,
    不, 没, 但, ない, ません, 안, 못
  `),
};
