<?xml version="1.0" encoding="utf-8"?>
<!-- Invented, model-written abstracts for the demo project. No study, patient or figure here is real. -->
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation>
      <PMID>demo-1</PMID>
      <Article>
        <ArticleTitle>Does winter swimming protect against a cold? A cohort of harbour swimmers (invented).</ArticleTitle>
        <Abstract>
          <AbstractText>Swimmers often claim that regular exposure to cold keeps infections away. We followed 212 adults who swam in water below 8 °C and 240 neighbours who did not. Each kept a diary of cough, sneezing and sore throat for one winter, and a nasal swab was taken for viral culture whenever a cold began. Rhinovirus was the commonest agent in both groups. Swimmers reported no fewer colds (RR 0.97, 95% CI 0.81 to 1.16), but they scored lower for depression and anxiety. Acclimatisation blunted shivering and the rise in HR during immersion in the cold. The culture of the swimming club, with its shared customs and friendships, may matter more than the temperature of the water.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID>demo-2</PMID>
      <Article>
        <ArticleTitle>Morphine by PCA after knee replacement in patients with MS (invented).</ArticleTitle>
        <Abstract>
          <AbstractText>Patients with relapsing MS may be unusually sensitive to opioids. We randomised 64 such patients, all with demyelinating lesions on MRI, to intravenous morphine by PCA or to a femoral block with bupivacaine. Pain was scored every four hours until discharge. Morphine and its glucuronides were measured in plasma by liquid chromatography with tandem MS. Depression of breathing occurred in five patients who used the PCA pump and in none of the others. A PCA of the twelve recovery scores found two components, which explained 71% of the variance. Disability at three months did not differ between the arms.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID>demo-3</PMID>
      <Article>
        <ArticleTitle>Blood lead, bone CA and memory in retired foundry workers (invented).</ArticleTitle>
        <Abstract>
          <AbstractText>Lead stored in the skeleton is released as bone loses CA and phosphate with age, and this may lead to late cognitive decline. We measured lead and cadmium in the blood of 318 retired workers of a battery plant near Fresno, CA. Forty-one had probable AD. Amyloid and tau were assayed in CSF, and a subgroup had PET imaging. Workers in the highest quarter of exposure had more plaques in the temporal cortex and higher odds of dementia (OR 1.9). A 12-lead electrocardiogram showed no excess of ST changes. Screening of former workers seems justified.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID>demo-4</PMID>
      <Article>
        <ArticleTitle>A cold-tolerant strain of Listeria from a cheese dairy (invented).</ArticleTitle>
        <Abstract>
          <AbstractText>Listeria can multiply in refrigerated food. We recovered 37 isolates by enrichment culture from the drains and brine of one dairy. One strain kept up its growth at 2 °C in a medium with 8% salt. Cold induced the expression of two genes for fatty acid synthesis, and deleting either abolished its tolerance. Membrane lipids were identified by GC and MS. The strain showed no resistance to ampicillin or gentamicin. Interviews suggested that a culture of haste among the staff had led to lapses in cleaning.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID>demo-5</PMID>
      <Article>
        <ArticleTitle>Depression and fatigue in women with RA: the role of family and culture (invented).</ArticleTitle>
        <Abstract>
          <AbstractText>Depression is common in inflammatory arthritis, but how it is voiced depends on culture and language. We interviewed 148 women with RA, all positive for RF and taking methotrexate, in three migrant communities. A third met the criteria for depression on the Hamilton scale. Swollen joints and a raised ESR predicted fatigue, whereas low mood followed isolation and financial stress. Many women said that cold and damp weather made their pain worse. Support from relatives went with better compliance. Asking about beliefs may lead to earlier treatment.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID>demo-6</PMID>
      <Article>
        <ArticleTitle>Exercise testing before valve surgery for rheumatic MS (invented).</ArticleTitle>
        <Abstract>
          <AbstractText>Symptoms are a poor guide to the severity of mitral disease. We studied 86 patients with rheumatic MS, 29 of them in AF, by echocardiography at rest and on a bicycle. The gradient across the valve and the pressure in the LA doubled with exercise, while CI rose only from 2.3 to 3.1 l/min/m2. Strain of the right ventricle was impaired in half. Depression of the ST segment in the lateral leads was seen in eleven patients, but angiography showed CAD in only three. After balloon dilatation, HF needed readmission in six patients within a year.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
</PubmedArticleSet>
