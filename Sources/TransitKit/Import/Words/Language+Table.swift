import TransitCore

/// The table of words. Headers, values and months in any of these languages are understood in every file.
extension Language {
  static let english = Language(
    headers: [
      .id:
        "task id, issue key, id, key, ticket, ref, number, no, nr, work item id, iid, story id, user story id, ticket id, issue number",
      .internalID: "issue id",
      .title: """
      title, summary, task name, task title, name, task, subject, card name, story title, story name,
      user story title, story, user story, work item, backlog item, issue, item, to do, action, content, feature,
      requirement
      """,
      .description:
        "description, details, body, notes, note, desc, card description, task description, story description, repro steps, task content",
      .status:
        "status, state, current state, current status, last state, last status, task status, story status, stage, column, section/column, list name, done, complete",
      .category: "status category",
      .resolution: "resolution",
      .type: "issue type, work item type, type, task type, story type, tracker, kind",
      .priority: "priority, prio, importance, moscow",
      .assignee: "assignee, assigned to, assigned, assignees, assign, owner, owned by, who, responsible, person",
      .labels: "labels, label, tags, tag",
      .blockedBy: """
      blocked by, inward issue link (blocks), blocked by (dependencies), depends on, dependencies, blockers,
      dependency, predecessors, predecessor, predecessor id, predecessor ids, prerequisites
      """,
      .blocks:
        "blocks, blocking, outward issue link (blocks), blocking (dependencies), successors, successor, successor id",
      .related:
        "related, related to, related issues, relates to, outward issue link (relates), inward issue link (relates)",
      .duplicates: "duplicates, duplicate of, outward issue link (duplicate)",
      .comments: "comment, comments",
      .project: "project name, project, projects, team project, team",
      .url: "url, link",
      .parent: """
      parent task id, parent key, parent issue, parent iid, parent id, parent, parent task, parent item,
      custom field (epic link), epic link
      """,
      .milestone: "milestone, project milestone, fix versions, fix version, target version, target release",
      .estimate: """
      estimate, story points, custom field (story points), custom field (story point estimate), story point estimate,
      story point, points, effort, weight, estimated time, estimated hours
      """,
      .sprint: "sprint, custom field (sprint), sprint name, iteration, iteration path, cycle name, cycle, cycle number",
      .sprintStart: "sprint start, sprint start date, iteration start, cycle start",
      .sprintEnd: "sprint end, sprint end date, iteration end, cycle end",
      .due: "due, due date, due at, due on, deadline, target date, finish date",
      .start: "start date, start, starts, custom field (start date), defer, defer until",
      .order: "custom field (rank), rank, stack rank, backlog priority, sort order, order",
      .created: """
      created, creation date, created at, created on, created date, created time, date created, added, date
      added, opened, date
      """,
      .updated: """
      updated, last status change date, updated at, modified, last updated, last modified, last edited time,
      changed date, date modified, date updated, modified at, updated on
      """,
      .ended: """
      resolved, completed, completion date, completed at, completed on, completed date, date completed,
      closed, closed at, closed date, closed on, resolved date, accepted at, finished
      """,
      .canceled: "canceled, cancelled, canceled at",
      .archived: "archived, archived at",
    ],
    statuses: [
      .idea: """
      open, opened, new, backlog, triage, to do, pending, draft, deferred, waiting, recurring, pinned,
      blocked, on hold, icebox, not started, reopened, proposed, ideas, no, false, unscheduled, unstarted, stuck
      """,
      .planning: "planned, plan, selected for development, up next, next",
      .spec: "specification, design",
      .readyForImplementation: "ready, ready for development, ready for dev, approved",
      .inProgress: "started, doing, active, wip, hooked, in development, ongoing, working, working on it, committed",
      .readyForReview: "review, in review, code review, needs review, delivered, feedback",
      .done: """
      closed, completed, complete, resolved, finished, fixed, shipped, released, accepted, yes, true, x, ✓, ✔
      """,
      .abandoned: """
      canceled, cancelled, deleted, won't do, won't fix, not planned, duplicate, rejected, declined, dropped,
      archived, invalid, obsolete, cannot reproduce, scrapped, removed
      """,
    ],
    types: [
      .bug: "defect, incident, fix, error, regression",
      .feature: """
      enhancement, story, user story, epic, improvement, new feature, feature request, product backlog item,
      requirement, milestone
      """,
      .chore: "task, subtask, maintenance, refactor, cleanup, tech debt",
      .research: "spike, investigation, question, decision",
      .documentation: "docs, doc",
    ],
    priorities: [
      .high: "p0, p1, 1, h, highest, urgent, critical, blocker, very high, immediate, must, must have, top",
      .medium: "p2, 2, m, med, normal, major, mid, moderate, should, should have",
      .low:
        "p3, p4, 3, 4, 5, l, lowest, minor, trivial, deferred, very low, could, could have, nice to have, won't, won't have",
    ],
    months: """
      january, february, march, april, may, june, july, august, september, october, november, december
      """,
    dateWords: "monday, tuesday, wednesday, thursday, friday, saturday, sunday, at, of")

  static let french = Language(
    headers: [
      .id: "clé de ticket, clé du ticket, clé de la demande, clé, identifiant, numéro, référence",
      .internalID: "id de ticket, id du ticket",
      .title: "titre, résumé, nom de la tâche, nom, tâche, sujet, intitulé, objet",
      .description: "descriptif, remarques",
      .status: "état, statut",
      .category: "catégorie d'état",
      .resolution: "résolution",
      .type: "type de ticket, type de demande, type de tâche",
      .priority: "priorité",
      .assignee: "personne assignée, responsable, assigné à, attribué à, assigné",
      .labels: "étiquettes, étiquette, mots-clés",
      .blockedBy: "bloqué par, lien de ticket entrant (blocks), lien du ticket entrant (blocks), dépend de",
      .blocks: "bloque, lien de ticket sortant (blocks), lien du ticket sortant (blocks)",
      .related: "lié à, lien de ticket sortant (relates)",
      .comments: "commentaire, commentaires",
      .project: "nom du projet, projet",
      .parent: "clé parent, clé parente, clé du parent, tâche parente",
      .milestone: "jalon, versions corrigées, version corrigée",
      .due: "date d'échéance, échéance, date limite",
      .start: "date de début, début, champ personnalisé (date de début)",
      .created: "création, créé, créé le, date de création",
      .updated: "mise à jour, mis à jour, modifié le",
      .ended: "résolu, résolue, date de résolution, terminé le, terminé, fait",
    ],
    statuses: [
      .idea: "à faire, ouvert, ouverte, nouveau, en attente, bloqué, pas commencé, rouvert, non, faux",
      .planning: "planifié, sélectionné pour le développement",
      .readyForImplementation: "prêt",
      .inProgress: "en cours",
      .readyForReview: "en revue, revue en cours, en cours de revue, à valider",
      .done: "terminé, terminée, terminé(e), fini, fait, fermé, fermée, résolu, résolue, clos, oui, vrai",
      .abandoned: "annulé, annulée, abandonné, rejeté, doublon, ne sera pas fait, ne sera pas corrigé",
    ],
    types: [
      .bug: "bogue, anomalie",
      .feature: "récit, fonctionnalité, nouvelle fonctionnalité, amélioration, épopée",
      .chore: "tâche, sous-tâche",
      .research: "recherche",
    ],
    priorities: [
      .high:
        "la plus élevée, la plus haute, très haute, haute, élevée, urgente, critique, bloquant, élevé, haut, très élevé, très élevée",
      .medium: "moyenne, moyen, normale",
      .low: "basse, faible, la plus basse, la plus faible, mineure, bas, très bas, très basse, mineur",
    ],
    months: """
      janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre
      """,
    dateWords: "lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche, le, à")

  static let spanish = Language(
    headers: [
      .id: "clave de incidencia, clave de la incidencia, clave, identificador",
      .internalID: "id de la incidencia, id de incidencia",
      .title: "título, resumen, nombre de la tarea, nombre, tarea, asunto",
      .description: "descripción, detalles, notas",
      .status: "estado",
      .category: "categoría de estado",
      .resolution: "resolución",
      .type: "tipo de incidencia, tipo",
      .priority: "prioridad",
      .assignee: "persona asignada, asignado a, asignado, encargado",
      .labels: "etiquetas, etiqueta",
      .blockedBy: """
      bloqueado por, enlace de incidencia entrante (blocks), enlace a la incidencia entrante (blocks), depende
      de
      """,
      .blocks: "bloquea, enlace de incidencia saliente (blocks), enlace a la incidencia saliente (blocks)",
      .related: "relacionado con, enlace de incidencia saliente (relates)",
      .comments: "comentario, comentarios, comentar",
      .project: "nombre del proyecto, proyecto",
      .parent: "clave principal, principal, tarea principal, padre",
      .milestone: "hito, versiones corregidas",
      .due: "fecha de vencimiento, vencimiento, fecha límite, fecha de entrega",
      .start: "fecha de inicio, inicio, campo personalizado (fecha de inicio)",
      .created: "creada, creado, fecha de creación, fecha",
      .updated: "actualizada, actualizado",
      .ended: "resuelta, resuelto, fecha de cierre, completada, completado, hecho",
    ],
    statuses: [
      .idea: """
      por hacer, tareas por hacer, pendiente, abierta, abierto, nuevo, nueva, sin empezar, bloqueado,
      reabierta, falso
      """,
      .planning: "planificado, seleccionado para desarrollo",
      .inProgress: "en curso, en progreso, en proceso",
      .readyForReview: "en revisión",
      .done: """
      finalizada, finalizado, hecho, hecha, listo, cerrada, cerrado, resuelta, resuelto, completada,
      completado, terminado, terminada, sí, verdadero
      """,
      .abandoned: "cancelada, cancelado, rechazada, rechazado, duplicada, duplicado, descartado, no se hará",
    ],
    types: [
      .bug: "fallo, defecto",
      .feature: "historia, mejora, nueva función, funcionalidad, épica",
      .chore: "tarea, subtarea",
      .research: "investigación",
      .documentation: "documentación",
    ],
    priorities: [
      .high: "más alta, la más alta, muy alta, alta, alto, crítica",
      .medium: "media, medio",
      .low: "baja, bajo, más baja, la más baja, muy baja",
    ],
    months: """
      enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre|setiembre, octubre, noviembre,
      diciembre
      """,
    dateWords: "lunes, martes, miércoles, jueves, viernes, sábado, domingo, de, del, las")

  static let german = Language(
    headers: [
      .id: "vorgangsschlüssel, schlüssel, nummer, kennung",
      .internalID: "vorgangs-id",
      .title: "titel, zusammenfassung, aufgabenname, aufgabe, betreff, bezeichnung, thema",
      .description: "beschreibung, notizen, bemerkung",
      .status: "zustand, stand",
      .category: "statuskategorie",
      .resolution: "lösung",
      .type: "vorgangstyp, typ, art",
      .priority: "priorität",
      .assignee: "zugewiesene person, bearbeiter, verantwortlich, zuständig, zugewiesen an",
      .labels: "stichwörter, stichwort, schlagwörter",
      .blockedBy: "blockiert durch, blockiert von, eingehende vorgangsverknüpfung (blocks), abhängig von",
      .blocks: "ausgehende vorgangsverknüpfung (blocks)",
      .related: "verwandt mit, ausgehende vorgangsverknüpfung (relates)",
      .comments: "kommentar, kommentare",
      .project: "projektname, projekt",
      .parent: "übergeordneter schlüssel, übergeordnet, übergeordneter vorgang, übergeordnete aufgabe",
      .milestone: "meilenstein, lösungsversionen, lösungsversion",
      .due: "fälligkeitsdatum, fällig, fällig am, fälligkeit, faellig, frist, termin",
      .start: "startdatum, beginn, benutzerdefinierte felder (startdatum)",
      .created: "erstellt, erstellt am, erstellungsdatum, datum",
      .updated: "aktualisiert, geändert, geändert am",
      .ended: "erledigt, gelöst, erledigt am, abgeschlossen, abgeschlossen am",
    ],
    statuses: [
      .idea: """
      offen, zu erledigen, aufgaben, neu, nicht begonnen, wartend, blockiert, erneut geöffnet, nein, falsch
      """,
      .planning: "geplant, zur entwicklung ausgewählt",
      .readyForImplementation: "bereit",
      .inProgress: "in arbeit, in bearbeitung, wird ausgeführt, läuft",
      .readyForReview: "in prüfung, in überprüfung, wird überprüft",
      .done: "fertig, erledigt, geschlossen, gelöst, abgeschlossen, ja, wahr",
      .abandoned: """
      abgebrochen, abgelehnt, verworfen, storniert, duplikat, wird nicht erledigt, wird nicht behoben
      """,
    ],
    types: [
      .bug: "fehler",
      .feature: "verbesserung, neue funktion, funktion",
      .chore: "aufgabe, unteraufgabe",
      .research: "recherche",
      .documentation: "dokumentation",
    ],
    priorities: [
      .high: "höchste, sehr hoch, hoch, dringend, kritisch",
      .medium: "mittel",
      .low: "niedrig, niedrigste, gering, sehr niedrig",
    ],
    months: """
      januar|jänner, februar, märz|mrz|maerz, april, mai, juni, juli, august, september, oktober, november,
      dezember
      """,
    dateWords: """
      montag, dienstag, mittwoch, donnerstag, freitag, samstag, sonntag, mo, di, mi, do, fr, sa, so, den, um,
      uhr
      """)

  static let portuguese = Language(
    headers: [
      .id: "chave da item, chave do item, chave do problema, chave da pendência, chave",
      .internalID: "id da item, id do item, id do problema",
      .title: "resumo, nome da tarefa, nome, tarefa, assunto",
      .description: "descrição, detalhes, observações",
      .status: "situação",
      .category: "categoria do status, categoria de status",
      .resolution: "resolução",
      .type: "tipo de item, tipo de problema, tipo de pendência",
      .priority: "prioridade",
      .assignee: "responsável, atribuído a",
      .labels: "rótulos, categorias",
      .blockedBy: "bloqueada por, link de item de entrada (blocks)",
      .blocks: "bloqueia, link de item de saída (blocks)",
      .related: "relacionado a",
      .comments: "comentário",
      .project: "nome do projeto, projeto",
      .parent: "chave pai, chave do pai, pai, tarefa pai",
      .milestone: "marco, versões corrigidas",
      .due: "data limite, data de vencimento, data de entrega, prazo, vencimento",
      .start: "data de início",
      .created: "criado, criada, criado em, data de criação, data",
      .updated: "atualizado, atualizado(a), atualizado em",
      .ended: "resolvido, resolvida, concluído em, data de conclusão, concluído",
    ],
    statuses: [
      .idea: """
      a fazer, para fazer, tarefas pendentes, itens pendentes, pendente, aberto, aberta, novo, não iniciado,
      não
      """,
      .planning: "planejado, planeado",
      .inProgress: "em andamento, em progresso, em curso, fazendo",
      .readyForReview: "em análise, em revisão",
      .done: """
      concluído, concluída, itens concluídos, feito, pronto, fechado, fechada, resolvido, resolvida, sim, verdadeiro
      """,
      .abandoned: "rejeitado, não vai ser feito, não será feito",
    ],
    types: [
      .bug: "erro, defeito",
      .feature: "melhoria, nova função, funcionalidade, épico",
      .chore: "tarefa, subtarefa",
      .research: "pesquisa",
      .documentation: "documentação",
    ],
    priorities: [
      .high: "mais alta, altíssima, muito alta",
      .medium: "média",
      .low: "baixa, baixo, mais baixa, baixíssima",
    ],
    months: """
      janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro
      """,
    dateWords: "segunda, terça, quarta, quinta, sexta, feira, às")

  static let italian = Language(
    headers: [
      .id: "chiave ticket, chiave del ticket, chiave segnalazione, chiave",
      .internalID: "id ticket, id segnalazione",
      .title: "titolo, riepilogo, sommario, nome attività, attività, compito, oggetto",
      .description: "descrizione, dettagli",
      .status: "stato",
      .category: "categoria stato, categoria di stato",
      .resolution: "risoluzione",
      .type: "tipo ticket, tipo di ticket, tipo di segnalazione",
      .priority: "priorità",
      .assignee: "assegnatario, assegnato a, responsabile",
      .labels: "etichette, etichetta",
      .blockedBy: "bloccato da, collegamento ticket in entrata (blocks), dipende da",
      .blocks: "blocca, collegamento ticket in uscita (blocks)",
      .related: "correlato a",
      .comments: "commento, commenti",
      .project: "nome progetto, nome del progetto, progetto",
      .parent: "chiave principale, principale, genitore",
      .milestone: "traguardo, versioni di correzione",
      .due: "data di scadenza, scadenza",
      .start: "data di inizio, data inizio, inizio",
      .created: "creato, creati, creata, creato il, data di creazione, data creazione",
      .updated: "aggiornato, aggiornati",
      .ended: "risolto, risolti, completato il, completato, fatto",
    ],
    statuses: [
      .idea: "da fare, da completare, aperto, aperta, nuovo, in attesa, non iniziato",
      .planning: "pianificato",
      .inProgress: "in corso, in lavorazione",
      .readyForReview: "in revisione",
      .done: "fatto, completato, completata, chiuso, chiusa, risolto, risolta, finito, vero",
      .abandoned: "annullato, annullata, rifiutato, duplicato, non verrà fatto",
    ],
    types: [
      .bug: "errore, difetto",
      .feature: "storia, miglioramento, nuova funzionalità, funzionalità",
      .chore: "attività, compito, sottotask, sottoattività",
      .research: "ricerca",
      .documentation: "documentazione",
    ],
    priorities: [
      .high: "massima, più alta, altissima",
      .low: "bassa, basso, minima, più bassa",
    ],
    months: """
      gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre
      """,
    dateWords: "lunedì, martedì, mercoledì, giovedì, venerdì, sabato, domenica, il, alle, ore")

  static let dutch = Language(
    headers: [
      .id: "issuecode, issuesleutel, sleutel",
      .title: "samenvatting, taaknaam, naam, taak, onderwerp",
      .description: "beschrijving, omschrijving, notities",
      .status: "toestand",
      .category: "statuscategorie",
      .resolution: "oplossing, resolutie",
      .type: "soort",
      .priority: "prioriteit",
      .assignee: "uitvoerder, toegewezen aan, toegewezen persoon, verantwoordelijke, eigenaar",
      .labels: "trefwoorden",
      .blockedBy: "geblokkeerd door, inkomende issuelink (blocks), afhankelijk van",
      .blocks: "blokkeert, uitgaande issuelink (blocks)",
      .related: "gerelateerd aan",
      .comments: "opmerking, opmerkingen, reactie",
      .project: "projectnaam",
      .parent: "bovenliggende sleutel, bovenliggend, bovenliggende taak",
      .milestone: "mijlpaal, oplosversies",
      .due: "vervaldatum, einddatum, uiterste datum",
      .start: "begindatum",
      .created: "aangemaakt, gemaakt, aangemaakt op, aanmaakdatum",
      .updated: "bijgewerkt, gewijzigd",
      .ended: "opgelost, voltooid, voltooid op, afgerond",
    ],
    statuses: [
      .idea: "te doen, nog doen, nog te doen, nieuw, niet gestart, heropend, nee, onwaar",
      .planning: "gepland",
      .inProgress: "bezig, in uitvoering, in behandeling, actief",
      .readyForReview: "ter beoordeling, in beoordeling",
      .done: "gereed, klaar, gedaan, voltooid, afgerond, gesloten, opgelost, waar",
      .abandoned: "geannuleerd, afgewezen, vervallen, duplicaat, wordt niet gedaan",
    ],
    types: [
      .bug: "fout",
      .feature: "verhaal, verbetering, nieuwe functie",
      .chore: "taak, subtaak",
      .research: "onderzoek",
      .documentation: "documentatie",
    ],
    priorities: [
      .high: "hoogste, hoog, kritiek",
      .medium: "gemiddeld, middel, normaal",
      .low: "laag, laagste",
    ],
    months: """
      januari, februari, maart|mrt, april, mei, juni, juli, augustus, september, oktober, november, december
      """,
    dateWords: """
      maandag, dinsdag, woensdag, donderdag, vrijdag, zaterdag, zondag, ma, wo, vr, za, zo, om, uur
      """)
}
